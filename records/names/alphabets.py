"""The letters of Turkish, Romanian and Icelandic, which look or change case like those of other alphabets."""

import re

_TURKISH = re.compile("[İıĞğ]|Ç.*Č|[Şş].*[ÇçÖöÜü]|[ÇçÖöÜü].*[Şş]")
_ROMANIAN = re.compile("[ĂăȘșȚțŢţ]")
_ICELANDIC = re.compile("[ÞþÐðÆæ]|D[ÓO]TTIR|SON\\b")


def lowered(letters: str, name: str) -> str:
    """Some of a name's letters in lower case. Turkish has a dotted and a dotless i in both cases."""
    return (letters.replace("I", "ı") if _TURKISH.search(name) else letters).replace("İ", "i").lower()


def in_one_alphabet(name: str) -> str:
    """A name as read from a picture, with each look-alike letter as the rest of the name has it."""
    name = re.sub(r"\w{4,}", lambda word: _in_one_case(word[0], name), name)
    if name[1:] != name[1:].lower():  # among words with capitals
        name = re.sub(r"(?<![\w'’-])l(?=[a-zà-ɏ]{3})", "I", name)
    if _TURKISH.search(name):
        return re.sub(r"\bi(?=\w\w)", "İ", name.translate(str.maketrans("ÍíČȘș", "İiĞŞş")))
    if _ROMANIAN.search(name):
        return name.translate(str.maketrans("ŞşŢţ", "ȘșȚț"))
    return name.translate(str.maketrans("Đđ", "Ðð")) if _ICELANDIC.search(name) else name


def _in_one_case(word: str, name: str) -> str:
    """An accented capital is often read as a small letter, which is as tall."""
    if re.search("[A-Z]{2}", word) and not re.search("[a-hj-z]", word):
        word = word.replace("i", "İ") if _TURKISH.search(name) else word
        return re.sub("[à-ɏ]", lambda letter: letter[0].upper(), word)
    return word
