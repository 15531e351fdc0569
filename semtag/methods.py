"""The names of the ways to choose a sense. Apart from their code, which is slow to import."""

from typing import Literal, get_args

MethodName = Literal["fast", "deep", "paper"]
METHODS: tuple[str, ...] = get_args(MethodName)
