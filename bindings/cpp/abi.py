"""Lists what programs built against kdpp.h rely on, one fact a line, and guards the released facts.

`abi.py` fails if a fact of abi.txt no longer holds. `abi.py --record` then adds the new ones.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADER = HERE.parent.parent / "include" / "kdpp.h"
RECORD = HERE / "abi.txt"

_BLOCK = re.compile(r"typedef (enum|struct) (\w+) \{(.*?)\} \w+;")


def _types_only(declaration: str) -> str:
    """Drops the names of parameters and the words that do not change a type."""
    declaration = re.sub(r"\b(struct|enum) ", "", declaration.strip())
    declaration = re.sub(r"\(void\)", "()", declaration)
    return re.sub(r" ?\b\w+(?=,|\)(?!\())", "", declaration)


def _values(name: str, body: str) -> Iterator[str]:
    value = -1
    for entry in filter(str.strip, body.split(",")):
        label, _, given = entry.partition("=")
        value = int(given, 0) if given else value + 1
        yield f"{name}: {label.strip()} = {value}"


def _fields(name: str, body: str) -> Iterator[str]:
    fields = [_types_only(field) for field in body.split(";") if field.strip()]
    for place, field in enumerate(fields):
        yield f"{name}: field {place} is {field}"
    # Only a table that starts with its own size may grow.
    if fields[0] != "size_t size":
        yield f"{name}: has {len(fields)} fields"


def facts(header: str) -> list[str]:
    """Every constant, enum value, field, type and function signature."""
    code = re.sub(r"/\*.*?\*/|#ifdef __cplusplus.*?#endif[^\n]*", "", header, flags=re.DOTALL)
    found = re.findall(r"^#define \w+ .+", code, flags=re.MULTILINE)
    code = " ".join(re.sub(r"^#.*", "", code, flags=re.MULTILINE).split())
    for kind, name, body in _BLOCK.findall(code):
        found += _values(name, body) if kind == "enum" else _fields(name, body)
    return found + [_types_only(rest) for rest in _BLOCK.sub("", code).split(";") if rest.strip()]


def broken(released: list[str], header: str) -> list[str]:
    """The released facts that the header no longer states."""
    current = set(facts(header))
    return [fact for fact in released if fact not in current]


def main() -> None:
    """Checks the header, and records it if asked to."""
    header, record = HEADER.read_text(), sys.argv[1:] == ["--record"]
    released = [] if record and not RECORD.exists() else RECORD.read_text().splitlines()
    if lost := broken(released, header):
        sys.exit("\n  ".join(["kdpp.h breaks these released facts (see docs/c.md):", *lost]))
    if record:
        RECORD.write_text("".join(f"{fact}\n" for fact in facts(header)))


if __name__ == "__main__":
    main()
