"""Turns keywords into the words of a command line. Names, defaults and checks are those of the program."""

from __future__ import annotations

import functools
import inspect
import os
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from . import _native
from ._errors import UsageError

Function = TypeVar("Function", bound=Callable[..., Any])

REFUSED = {
    "query": "the queries are the first argument",
    "db": "give the database, or several, to Database(...)",
    "resume": "only the program keeps a journal; run `strandline search --resume`",
    "help": "call help() on the function",
}


class Option(NamedTuple):
    name: str
    placeholder: str  # Empty for a switch.
    may_repeat: bool
    group: str
    help: str


@functools.cache
def table_of(command: str) -> dict[str, Option]:
    """By keyword."""
    return {fields[0].replace("-", "_"): Option(*fields) for fields in _native.options(command)}


def is_for_database(keyword: str) -> bool:
    option = table_of("search").get(keyword)
    return option is not None and (option.group == "Hardware" or keyword == "db_type")


def refusal_of(function: str, keyword: str) -> str | None:
    """Why the function does not take an option of its command. Database(...) shares those of `search`."""
    if keyword in REFUSED:
        return REFUSED[keyword]
    if function == "Database" and not is_for_database(keyword) and keyword != "quiet":
        return "it is an option of search()"
    if function in ("search", "classify") and is_for_database(keyword):
        return f"all searches of a database share it, so use Database(..., {keyword}=...)"
    if function == "build" and keyword == "output":
        return "the database's path is the second argument"
    return None


def command_of(function: str) -> str:
    return {"Database": "search", "build": "makedb"}.get(function, function)


def keywords_of(function: str) -> list[str]:
    return [keyword for keyword in table_of(command_of(function)) if not refusal_of(function, keyword)]


def check_keywords(function: str, keywords: Iterable[str]) -> None:
    command = command_of(function)
    for keyword in keywords:
        if keyword not in table_of(command):
            raise TypeError(f"{function}() has no option {keyword!r}{guess_for(command, keyword)}")
        if refusal := refusal_of(function, keyword):
            raise TypeError(f"{function}() does not take {keyword!r}: {refusal}")


def guess_for(command: str, unknown: str) -> str:
    """The program knows misspellings, and what other programs call its options."""
    try:
        _native.Call(command, [os.fsencode(f"--{unknown}=1")])
    except UsageError as error:
        advice = str(error).rpartition("; ")[2]
        if advice.startswith("did you mean"):
            return f"; {advice}"
    return ""


def is_path(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike)


def word_of(value: Any) -> bytes:
    word = os.fsencode(value if is_path(value) else str(value))
    if b"\0" in word:
        raise UsageError(f"{value!r} holds a null character")
    return word


def words_of(keyword: str, option: Option, value: object) -> list[bytes]:
    flag = f"--{option.name}".encode()
    if not option.placeholder:
        if value not in (True, False):
            raise TypeError(f"{keyword} must be True or False, not {value!r}")
        return [flag] if value else []
    if isinstance(value, bool):
        raise TypeError(f"{keyword} needs a value ({option.placeholder}), not {value}")
    if is_path(value) or not isinstance(value, Iterable):
        values = [word_of(value)]
    elif option.placeholder == "LIST":
        values = [b",".join(map(word_of, value))]
    elif option.may_repeat:
        values = [word_of(one) for one in value]
    else:
        raise TypeError(f"{keyword} takes one value ({option.placeholder}), not a {type(value).__name__}")
    # The parser takes an empty value only as a word of its own.
    return [word for one in values for word in ([flag + b"=" + one] if one else [flag, one])]


@dataclass(frozen=True)
class CommandLine:
    command: str
    options: Mapping[str, object]  # By keyword. None stands for the default.
    operands: tuple[bytes, ...] = ()

    def replace(self, options: Mapping[str, object]) -> CommandLine:
        return CommandLine(self.command, {**self.options, **options}, self.operands)

    def parse(self) -> _native.Call:
        table = table_of(self.command)
        given = ((keyword, value) for keyword, value in self.options.items() if value is not None)
        words = [word for keyword, value in given for word in words_of(keyword, table[keyword], value)]
        return _native.Call(self.command, [*words, b"--", *self.operands] if self.operands else words)


def lists_options(function: str) -> Callable[[Function], Function]:
    """Adds the program's help on each option to a docstring."""

    def describe(keyword: str) -> str:
        option = table_of(command_of(function))[keyword]
        text = textwrap.fill(option.help, 100, initial_indent=" " * 8, subsequent_indent=" " * 8)
        return f"\n    {keyword}={option.placeholder or True}\n{text}"

    def decorate(decorated: Function) -> Function:
        options = "".join(map(describe, keywords_of(function)))
        decorated.__doc__ = f"{inspect.getdoc(decorated)}\n\nOptions:{options}"
        return decorated

    return decorate
