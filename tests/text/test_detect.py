import pytest

from semtag.text.detect import detect_language


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("The bank raised its interest rate.", "en"),
        ("Oil falls", "en"),
        ("MARKETS RALLY", "en"),
        ("Title\n\nThere is a broken \0 character in the text", "en"),
        ("2024 😀", "en"),
        ("Minister tritt zurück", "de"),
        ("Tanz in gelben Röcken", "de"),
        ("Mord an alter Frau in Bremen", "de"),
        ("Weak dollar hits exporters", "en"),
        ("Regeringen vil hæve skatten", "da"),
        ("DIE BANK ERHÖHT DIE ZINSEN", "de"),
        ("Banken höjer räntan.", "sv"),
        ("La banque a relevé ses taux.", "fr"),
        ("日本銀行は金利を引き上げた。", "ja"),
    ],
)
def test_where_only_english_is_expected(text, lang):
    assert detect_language(text, ["en"]) == lang
