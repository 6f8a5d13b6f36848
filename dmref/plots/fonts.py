"""Fonts for names in any script. matplotlib's own font has no Japanese, for one."""

from collections.abc import Iterable
from contextlib import suppress

from matplotlib import font_manager, rcParams


def fonts_for(labels: Iterable[str]) -> list[str]:
    """The usual font families, and then installed ones that have the characters which those lack.

    matplotlib takes each character from the first family that has it.
    """
    families, wanted = list(rcParams["font.family"]), set("".join(labels))
    missing = wanted - _characters_in(font_manager.findfont(font_manager.FontProperties()), wanted)
    if not missing:
        return families
    # The system is asked, since matplotlib's own list lacks a font that was installed after it.
    found = {path: _characters_in(path, missing) for path in font_manager.findSystemFonts()}
    for path in sorted(found, key=lambda path: (-len(found[path]), path)):
        if found[path] & missing:
            font_manager.fontManager.addfont(path)
            families.append(font_manager.get_font(path).family_name)
            missing -= found[path]
    return families


def _characters_in(path: str, characters: set[str]) -> set[str]:
    with suppress(OSError, RuntimeError):  # a file that FreeType cannot read
        font = font_manager.get_font(path)
        if font.scalable:
            return {c for c in characters if font.get_char_index(ord(c))}
    return set()
