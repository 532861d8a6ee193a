"""Builds XML in which any text stays text."""

import re
from xml.etree.ElementTree import Element, indent, tostring

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
NOT_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def element(tag: str, /, *content: Element | object, **attributes: object) -> Element:
    """The content is elements, or one value. Attributes and elements that are None or empty are left out."""
    node = Element(tag, {key: _text(value) for key, value in attributes.items() if value not in (None, "")})
    for part in content:
        if isinstance(part, Element):
            node.append(part)
        elif part not in (None, ""):
            node.text = _text(part)
    return node


def xml_text(root: Element, *, doctype: bool = False) -> str:
    indent(root)
    return DECLARATION + f"<!DOCTYPE {root.tag}>\n" * doctype + tostring(root, encoding="unicode") + "\n"


def _text(value: object) -> str:
    return NOT_XML.sub(" ", str(value))
