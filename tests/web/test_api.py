import jsonschema
import pytest
import requests
from referencing import Registry
from referencing.jsonschema import DRAFT202012

from semtag.document import MAX_CHARACTERS, MAX_RECORD_BYTES
from semtag.errors import SemtagError
from semtag_services.web.api import FILES, create_app
from semtag_services.web.options import WebSettings
from tests.wordnet.installed import installed


@pytest.fixture
def get(address):
    return lambda path, **query: requests.get(address + path, query).json()


def ids(page):
    return [article["id"] for article in page["articles"]]


def matched(article):
    return [article[s["field"]][s["start"] : s["end"]] for s in article["senses"] if s["match"]]


@pytest.mark.parametrize("query", ["vehicle", "Vehicles", "truck.n.01", "04524313-n"])
def test_search_goes_down_the_hierarchy(get, query):
    page = get("/search", q=query)
    assert ids(page) == ["lorry"]
    assert matched(page["articles"][0]) == ["lorry"]


def test_the_river_bank_does_not_find_lenders(get):
    slope, lender = get("/search", q="bank")["senses"][:2]
    assert "sloping land" in slope["gloss"]
    assert get("/search", q="banks")["concepts"] == [slope]
    assert ids(get("/search", concept=slope["id"])) == ["river"]
    assert ids(get("/search", concept=lender["id"])) == ["lender"]
    assert ids(get("/search", q="lorry on the motorway")) == ["lorry"]
    assert get("/search", q="*:{zzz}") == {"concepts": [], "senses": [], "articles": [], "next": None}


def test_an_excerpt_shows_the_match_in_a_long_text(get, publish):
    text = "Prices rose again. " * 100 + "A bicycle was stolen. " + "Prices fell. " * 100
    publish("long", text)
    article = get("/search", q="vehicle")["articles"][0]
    assert matched(article) == ["bicycle"]
    assert len(article["text"]) < 500
    assert text.startswith(article["text"], article["text_start"])


def test_withdrawn_and_embargoed_articles_are_neither_shown_nor_found(get, publish):
    publish("lorry", status="canceled")
    publish("secret", "A lorry carried the budget.", embargo_until="2999-01-01T00:00:00Z")
    assert ids(get("/articles")) == ["river", "lender"]
    assert ids(get("/search", q="vehicle")) == []
    assert get("/article", id="lorry") == get("/article", id="secret") == get("/article", id="never sent")


def test_a_link_cannot_be_a_script(get, publish):
    publish("a", "News.", meta={"link": " javascript:alert(1)"})
    publish("b", "News.", meta={"link": "https://wire.example/b"})
    assert [each["link"] for each in get("/articles", limit=2)["articles"]] == [
        "https://wire.example/b",
        None,
    ]


def test_tag_takes_json_and_plain_text(address, desk):
    text = "The bank raised its fees."
    as_json = requests.post(f"{address}/tag", json={"text": text}).json()
    as_text = requests.post(f"{address}/tag", text, headers={"Content-Type": "text/plain"}).json()
    assert as_json == as_text
    assert as_json["senses"][0]["ili"] == "i81364"
    assert "explanation" not in as_json["senses"][0]


def test_one_concept_finds_three_languages(shared, get, publish):
    installed("de", shared), installed("sv", shared)
    publish("de", "Der Lastwagen blieb auf der Autobahn stehen.", "de")
    publish("sv", "En lastbil välte på vägen.", "sv")
    for query in ("vehicle", "Fahrzeug", "fordon"):
        assert [matched(each) for each in get("/search", q=query)["articles"]] == [
            ["lastbil"],
            ["Lastwagen"],
            ["lorry"],
        ]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 400),
        (b'{"id": "a"}', 422),
        (b'{"text": "Bonjour", "lang": "fr"}', 422),
        (b'{"text": "%b"}' % (b"a" * (MAX_CHARACTERS + 1)), 413),
        (b" " * (MAX_RECORD_BYTES + 1), 413),
        (iter([b" " * MAX_RECORD_BYTES] * 2), 413),  # chunked, so its length is not announced
    ],
    ids=range(6),
)
def test_bad_bodies_get_their_status(address, body, status):
    response = requests.post(f"{address}/tag", body)
    assert (response.status_code, "error" in response.json()) == (status, True)


@pytest.mark.parametrize(
    ("path", "status"),
    [("/search", 400), ("/articles?limit=-1", 400), ("/search?concept=xx:1", 404), ("/x", 404)],
)
def test_bad_queries_get_their_status(address, path, status):
    assert requests.get(address + path).status_code == status


def test_only_loopback_goes_without_a_token(address):
    with pytest.raises(SemtagError, match="SEMTAG_WEB_TOKEN"):
        WebSettings(web_host="0.0.0.0")
    assert requests.get(f"{address}/articles", headers={"Host": "rebound.example"}).status_code == 403


def test_a_token_guards_every_route_but_the_pages_files(guarded_address, desk):
    for route in create_app(desk).router.routes():
        path = route.resource.canonical
        response = requests.request(
            route.method, guarded_address + path, headers={"Authorization": "Bearer no"}
        )
        assert response.status_code == (200 if path in FILES else 401)
    assert requests.get(f"{guarded_address}/articles", headers={"Authorization": "Bearer sesame"}).ok


def test_openapi_describes_every_route_and_its_answer(address, get, publish, desk):
    publish("second", "A lorry overturned.")
    openapi = get("/openapi.json")
    registry = Registry().with_resources(
        (address + name, DRAFT202012.create_resource(get(name)))
        for name in ("/openapi.json", "/annotation.schema.json")
    )
    answers = {
        "/tag": requests.post(f"{address}/tag?explain=true", json={"text": "The bank failed."}).json(),
        "/search": get("/search", q="vehicle"),
        "/articles": get("/articles"),
        "/article": get("/article", id="river", explain="true"),
        "/concept": get("/concept", id="i81364"),
        "/rising": get("/rising"),
    }
    routes = {route.resource.canonical for route in create_app(desk).router.routes()}
    assert set(openapi["paths"]) == set(answers) == routes - set(FILES)
    assert answers["/rising"]["concepts"][0]["articles"] == 2
    for path, answer in answers.items():
        (method,) = openapi["paths"][path]
        pointer = f"/paths/~1{path[1:]}/{method}/responses/200/content/application~1json/schema"
        jsonschema.validate(answer, {"$ref": f"{address}/openapi.json#{pointer}"}, registry=registry)
