"""XML that keeps its line numbers, expands no entities and fetches nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from ....records import InputError
from ...text import Place, read_bytes

_ENTITY_OR_LITERAL = re.compile(rb"<!--.*?-->|<!\[CDATA\[.*?\]\]>|&(?!(?:amp|lt|gt|quot|apos);)([\w.-]+);", re.DOTALL)


@dataclass(frozen=True, slots=True, eq=False)
class Element(Place):
    """Tags and attributes go by their local names."""

    tag: str
    attributes: dict[str, str]
    content: list["Element | str"] = field(default_factory=list)

    @property
    def children(self) -> list["Element"]:
        return [part for part in self.content if isinstance(part, Element)]

    @property
    def text(self) -> str:
        return "".join(part for part in self.content if isinstance(part, str)).strip()

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "").strip()

    def require(self, attribute: str) -> str:
        if not self.get(attribute):
            raise self.error(f"<{self.tag}> has no {attribute}")
        return self.get(attribute)

    def descendants(self, tag: str) -> Iterator["Element"]:
        """The outermost elements below this one that have the tag, in the file's order."""
        pending = self.children[::-1]
        while pending:
            if (element := pending.pop()).tag == tag:
                yield element
            else:
                pending += element.children[::-1]


def starts_as_xml(path: Path) -> bool:
    return read_bytes(path, 1024).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def read_xml(path: Path, root_tag: str) -> Element:
    """The root element. The file is parsed as bytes, so that the encoding it declares is used; no DTD is read."""
    data = read_bytes(path)
    root = _parse(path, data)
    # In a file that names a DTD, expat drops an unknown entity from an attribute without a word.
    for match in _ENTITY_OR_LITERAL.finditer(data):
        if match[1]:
            raise _entity_error(Place(path, data.count(b"\n", 0, match.start()) + 1), match[1].decode())
    if root.tag != root_tag:
        raise root.error(f"expected a <{root_tag}> file, found <{root.tag}>")
    return root


def _parse(path: Path, data: bytes) -> Element:
    parser = expat.ParserCreate()
    open_elements = [Element(path, 1, "", {})]

    def start(tag: str, attributes: dict[str, str]) -> None:
        local = {name.rpartition(":")[2]: value for name, value in attributes.items()}
        element = Element(path, parser.CurrentLineNumber, tag.rpartition(":")[2], local)
        open_elements[-1].content.append(element)
        open_elements.append(element)

    def refuse(name: str, *_: object) -> NoReturn:
        raise _entity_error(Place(path, parser.CurrentLineNumber), name)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda text: open_elements[-1].content.append(text)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        cause = expat.ErrorString(error.code) if isinstance(error, expat.ExpatError) else error
        raise Place(path, parser.ErrorLineNumber).error(
            f"this is not valid XML: {cause}. Check that the file is whole, and saved in the encoding that it declares"
        ) from error
    return open_elements[0].children[0]


def _entity_error(place: Place, name: str) -> InputError:
    return place.error(f"XML entities are not expanded; write out the text of &{name[:40]};")
