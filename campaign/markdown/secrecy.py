"""Parts what players may read from what the GM has marked as their own.

It works on the text as typed, and not on what a parser makes of it. A comment can span
paragraphs, many fields are never drawn as Markdown, and players can export the text itself.
Wherever a mark is unclosed or its end is unclear, the GM keeps too much rather than too little.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from campaign.markdown.marks import (
    BLOCK_ID,
    CALLOUT,
    CELL_END,
    COMMENT,
    WEB_ADDRESS,
    WIKI_LINK,
    words_inside,
    words_of,
)

_GM = r"(?:[GD]\.?M\.?|(?:game|dungeon) ?master)"
# These titles are also people in stories, so they mark nothing unless a word like "notes" follows.
_ANY_GM = rf"(?:{_GM}|keeper|referee|storyteller|narrator|MC)"
_PRIVATE = r"(?:notes?|only|eyes only|info(?:rmation)?|secrets?|tips?|asides?|background)"
_LABEL = (
    rf"(?:(?:(?:notes?|only) )?(?:for|to) (?:the )?{_GM}s?(?:['’]?s? {_PRIVATE})?"
    rf"|{_ANY_GM}(?:['’]?s)?[- _]{_PRIVATE}|{_GM})"
)
_SECRET = r"(?:secrets?|spoilers?)"
_EMPHASIS = r"(?:[*_=]{1,3}|</?(?:b|i|em|strong)>){0,2}"
# As in "GM note (do not read aloud):" and "Secret 2:".
QUALIFIER = r"(?: ?#?\d{1,3}|[*_]{0,3} ?\([^()\n]{1,60}\))?"
# What may stand before a line's first word: indentation, quotation marks, a bullet or a symbol.
_MARGIN = r"(?:[^\w\n]|\d{1,3}[.)]){0,40}?"

PRIVATE_NAME = re.compile(
    rf"(?<![a-z])(?:{_LABEL}|{_SECRET}|hidden|private|gm(?:notes?|only)|dm(?:notes?|only))(?![a-z])",
    re.I,
)
PRIVATE_TITLE = re.compile(
    rf"[\W_]*(?:{_SECRET}(?: (?:and|&) clues)?[\W_]*$|{_SECRET}:)|.*?(?<![a-z]){_LABEL}(?![a-z])",
    re.I,
)
LABELLED_LINE = re.compile(
    rf"{_MARGIN}{_EMPHASIS}(?:{_LABEL}|{_SECRET})(?:{QUALIFIER}{_EMPHASIS} ?:"
    rf"|{_EMPHASIS} ?(?:[-–—] |—|\.?[*_]{{1,3}}(?!\w)|[.!]?\s*$)){_EMPHASIS}",
    re.I,
)
# A title or a name may well begin "Secret: ", so there the word needs emphasis to be a mark.
TITLE = re.compile(rf"{_SECRET}\b", re.I)
LABEL_IN_A_LINE = re.compile(
    rf"(?:>\s?)?\[!(?:{_LABEL}|{_SECRET})\]|#{{1,6}} {_LABEL}\b"
    rf"|(?<![\w*]){_EMPHASIS}{_LABEL}{QUALIFIER}{_EMPHASIS} ?:"
    rf"|(?:\*\*|(?<=[.!?] ){_EMPHASIS})(?:{_SECRET}|hidden){QUALIFIER}{_EMPHASIS}:",
    re.I,
)
BRACKETED_LABEL = re.compile(
    rf"[(\[]{_EMPHASIS}(?:{_LABEL}|{_SECRET}){QUALIFIER}{_EMPHASIS}(?::| [-–—] )", re.I
)
SPARE_BRACKETS = re.compile(r"(?:(?:[^()\n]++|\([^()\n]*+\))*+\))+")
FRONT_MATTER = re.compile(
    r"\A[\s\ufeff]*---\s+(?=(?:#.*\n\s*)*[\"']?\w[\w -]{0,60}[\"']?:)"
    r"((?s:.*?))(?:\n(?:---+|\.\.\.)[ \t]*$| --- (?!.*\n)|\Z)",
    re.MULTILINE,
)
HEADING = re.compile(r"[ >]{0,12}(?:(#{1,6})|<h([1-6])[^<>]*>)\s*(.*)", re.I)
HASHTAG = re.compile(r"[ >]*#++\S")
UNDERLINE = re.compile(r" {0,3}(?:(=+)|-+)\s*")
BULLET = re.compile(r"[ \t>]*(?:[-*+]|\d{1,3}[.)])\s")
FENCE = re.compile(r"[ \t>]*(`{3,}|~{3,}|:{3,})[ \t]*(.*)")
LINK_DEFINITION = re.compile(r" {0,3}\[(?://|comment|_)\]: *(?:#|<>)")
TABLE = re.compile(r"^(?=.*\|).*\n(?=.*\|)(?=.*-)[-:| \t]+(?:\n(?=.*\|).*)+", re.MULTILINE)
PRIVATE_COLUMN = re.compile(rf"[\W_]{{0,40}}(?:{_LABEL}|{_SECRET})[\W_]{{0,40}}", re.I)
FOOTNOTE = re.compile(r"\[\^([^\]\s]{1,40})\](:?)")
HOMEBREWERY_BLOCK = re.compile(r"\{\{([^\s{}]{1,200})")
HTML_TAG = re.compile(
    r"<([a-z][\w-]*)(?![\w:-])([^<>]*)>(?:\s*<summary>(.{0,100}?)</summary>)?", re.I
)
ATTRIBUTE = re.compile(r"=|^ hidden$")
LINK = re.compile(r"(!?)\[([^\[\]\n]{0,300})\]\(((?:[^()\n]|\([^()\n]{0,100}\)){1,1000})\)")
FILE = re.compile(r"\.(?:md|html?|pdf|png|jpe?g|gif|webp|avif|svg|heic)\b|^#|^obsidian:", re.I)
FILE_NAME = re.compile(r"[^\n]*\.(?:html?|pdf|png|jpe?g|gif|webp|avif|svg|heic|docx?|xlsx?)", re.I)
# A word processor's export puts a backslash before each sign of a mark that was typed in it.
ESCAPE = re.compile(r"\\(?=[<>!\[\]#]|\|\\\|)|(?<=\\\|)\\(?=\|)")
# The first words inside an element, past any icon.
OPENING = re.compile(r"(?:<[^<>]{0,300}>|[^\w<]){0,80}(.{0,200})")
OPENING_STARS = re.compile(r"(?<!\S)[*_]{1,3}\Z")
# Most texts have nothing that could begin a mark, and are passed over quickly.
ANY_MARK = re.compile(
    rf"[<\[{{^]|%%|\|\\?\||---|hidden|private|{_SECRET}|(?<![a-z]){_ANY_GM}", re.IGNORECASE
)
# Taking one mark out can join the halves of another, so the text is read again, this often at most.
MOST_PASSES = 5


class Split(NamedTuple):
    for_players: str
    for_gm: str


class Cut(NamedTuple):
    """A stretch of the text that players do not get."""

    start: int
    end: int
    note: str  # what the GM keeps of it
    words: str = ""  # what players read in its place


def for_players(text: str) -> str:
    return split(text).for_players


def split(text: str, *, to_draw: bool = False, keep_links: bool = False) -> Split:
    """A text with no marks comes back exactly as it was.

    `to_draw` leaves in pictures and the brackets of `[[A name]]`, and `keep_links` leaves links'
    targets as well. Such a text may reach players only through `render` or `plain_text`.
    """
    if not ANY_MARK.search(text):
        return Split(text, "")
    original, notes = text, list[str]()
    unmarked = text = ESCAPE.sub("", text.replace("\r\n", "\n"))
    for _ in range(MOST_PASSES):
        before = text
        for find in _FINDERS:
            text = _without(text, find(text), notes)
        for find_links in () if keep_links else (_file_links, _wiki_links):
            text = _without(text, find_links(text, to_draw), notes)
        text = _without(text, _footnotes(text, "\n".join(notes)), notes)
        if text == before:
            break
    else:
        return Split("", original)
    if text == unmarked:
        return Split(original, "")
    text = re.sub(r"\n\s*\n", "\n\n", text).strip()
    return Split(text, "\n\n".join(dict.fromkeys(filter(None, notes))))


def split_links(text: str, *, sparing: str) -> Split:
    """Takes only what links do not show, such as a target, and leaves links that `sparing` has."""
    notes = list[str]()
    for find_links in (_file_links, _wiki_links):
        hiding = [cut for cut in find_links(text, False) if cut.note]
        new = [cut for cut in hiding if text[cut.start : cut.end] not in sparing]
        text = _without(text, new, notes)
    return Split(text, "\n\n".join(dict.fromkeys(notes)))


def marked_lines(text: str) -> set[int]:
    """The lines, counted from 0, that hold nothing for players. For readers that work by line."""
    hidden = list(text := ESCAPE.sub("", text))
    for find in _FINDERS:
        for cut in find(text):
            hidden[cut.start : cut.end] = re.sub(".", " ", text[cut.start : cut.end])
    lines = zip(text.split("\n"), "".join(hidden).split("\n"), strict=True)
    return {n for n, (line, left) in enumerate(lines) if line != left and not left.strip(" \t>-*")}


def _without(text: str, cuts: Iterable[Cut], notes: list[str]) -> str:
    kept, place = [], 0
    for found in cuts:
        cut = _with_its_emphasis(text, found, place)
        before = text[place : cut.start]
        follows = text[cut.end : cut.end + 1]
        # A space left at the start of a line would read as indentation under an earlier note.
        opens_a_line = follows == " " and text[cut.start - 1 : cut.start] == "\n" and not cut.words
        leaves_a_space = not cut.words and follows in ("", *" \n.,;:!?")
        kept += [before.rstrip(" \t") if leaves_a_space else before, cut.words]
        notes.append(cut.note.strip())
        place = cut.end + opens_a_line
    return "".join([*kept, text[place:]])


def _with_its_emphasis(text: str, cut: Cut, earliest: int) -> Cut:
    """The stars of `*(GM: an aside)*` would show players where something was cut."""
    stars = OPENING_STARS.search(text, max(earliest, cut.start - 3), cut.start)
    if stars and not cut.words and text.startswith(stars[0], cut.end):
        return cut._replace(start=stars.start(), end=cut.end + len(stars[0]))
    return cut


def _front_matter(text: str) -> Iterator[Cut]:
    if match := FRONT_MATTER.match(text):
        yield Cut(0, match.end(), match[1])


def _comments(text: str) -> Iterator[Cut]:
    for match in COMMENT.finditer(text):
        yield Cut(*match.span(), words_inside(match))


def _enclosed(
    text: str, opener: re.Pattern[str], ends_of: Callable[[re.Match[str]], tuple[str, str] | None]
) -> Iterator[Cut]:
    """`ends_of` gives the patterns that open and close one more level, if a match is private."""
    place = 0
    while match := opener.search(text, place):
        place = match.end()
        if ends := ends_of(match):
            place, depth = len(text), 0
            marks = re.compile(f"({ends[0]})|{ends[1]}", re.I)
            for mark in marks.finditer(text, match.start()):
                depth += 1 if mark[1] else -1
                if not depth:
                    place = mark.end()
                    break
            yield Cut(match.start(), place, text[match.start() : place])


def _homebrewery_notes(text: str) -> Iterator[Cut]:
    def ends_of(block: re.Match[str]) -> tuple[str, str] | None:
        is_private = "note" in block[1].lower().split(",") or PRIVATE_NAME.search(block[1])
        return (r"\{\{", r"\}\}") if is_private else None

    return _enclosed(text, HOMEBREWERY_BLOCK, ends_of)


def is_hidden(tag: re.Match[str]) -> bool:
    name, attributes, summary = tag[1].lower(), tag[2], tag[3] or ""
    return bool(
        name in ("script", "style", "template")
        or re.search(r"display: ?none", attributes)
        or PRIVATE_NAME.fullmatch(name)
        or (name != "a" and ATTRIBUTE.search(attributes) and PRIVATE_NAME.search(attributes))
        or PRIVATE_TITLE.match(summary)
    )


def _hidden_html(text: str) -> Iterator[Cut]:
    def ends_of(tag: re.Match[str]) -> tuple[str, str] | None:
        name = tag[1].lower()
        if name == "img" or (name == "a" and not WEB_ADDRESS.search(tag[2])):
            return "<", ">"
        opening = name == "aside" and OPENING.match(text, tag.end())  # Notion's callout
        is_private = is_hidden(tag) or (opening and LABELLED_LINE.match(opening[1]))
        return (rf"<{name}\b", rf"</{name}\s*>") if is_private else None

    return _enclosed(text, HTML_TAG, ends_of)


def _bracketed_notes(text: str) -> Iterator[Cut]:
    """`(GM: she is lying)`. In `(GM: 1) she lies, 2) he knows)`, the last bracket is its end."""
    end = 0
    for cut in _enclosed(text, BRACKETED_LABEL, lambda _: (r"[(\[]", r"[)\]]")):
        if cut.end > end:
            start, more = max(cut.start, end), SPARE_BRACKETS.match(text, cut.end, cut.end + 1000)
            end = more.end() if more else cut.end
            yield Cut(start, end, text[start:end])


def _table_columns(text: str) -> Iterator[Cut]:
    """A column under a heading such as "GM notes". The GM keeps the whole table, to read it by."""
    for table in TABLE.finditer(text):
        rows = [CELL_END.split(row.strip().removeprefix("|")) for row in table[0].split("\n")]
        headings = [heading.strip() for heading in rows[0]]
        private = {n for n, heading in enumerate(headings) if PRIVATE_COLUMN.fullmatch(heading)}
        if private:
            kept = ("|".join(c for n, c in enumerate(row) if n not in private) for row in rows)
            has_more = len(private) < sum(map(bool, headings))
            yield Cut(*table.span(), table[0], "\n".join(f"|{r}" for r in kept) if has_more else "")


def _blocks(text: str) -> Iterator[Cut]:
    """Callouts, sections, fences and labelled paragraphs."""
    lines = text.split("\n")
    number = start = 0
    while number < len(lines):
        column, end = _private_block(lines, number) or (None, number + 1)
        length = sum(len(line) + 1 for line in lines[number:end])
        if column is not None:
            stop = min(len(text), start + length - bool(column))
            yield Cut(start + column, stop, text[start + column : stop])
        number, start = end, start + length


def _private_block(lines: list[str], number: int) -> tuple[int, int] | None:
    """If one begins on this line: at which column, and the number of the line after it."""
    line = lines[number]
    following = range(number + 1, len(lines))
    level, title = _heading(lines, number)
    if level and PRIVATE_TITLE.match(title):
        return 0, _end_of_section(lines, number, level)
    if (fence := FENCE.match(line)) and PRIVATE_NAME.search(fence[2]):
        ends = (n + 1 for n in following if lines[n].strip(" \t>") == fence[1])
        return 0, next(ends, len(lines))
    callout = CALLOUT.match(line.lstrip(" \t>-*"))
    if callout and (PRIVATE_NAME.search(callout["kind"]) or PRIVATE_TITLE.match(callout["title"])):
        return 0, _end_of_quote(lines, number)
    if LINK_DEFINITION.match(line):
        return 0, _end_of_paragraph(lines, number)
    is_title = number == 0 and TITLE.match(line)
    if label := (not is_title and LABELLED_LINE.match(line)) or LABEL_IN_A_LINE.search(line):
        rest_of_line = line[label.end() :]
        if following or rest_of_line.strip():
            return label.start(), _end_of_labelled(lines, number, rest_of_line)
    return None


def _heading(lines: list[str], number: int) -> tuple[int, str]:
    """Its level and its words. The level of any other line is 0."""
    if match := HEADING.match(lines[number]):
        return int(match[2] or len(match[1])), re.sub("<[^<>]*>", "", match[3])
    is_alone = lines[number].strip() and not (number and lines[number - 1].strip())
    if is_alone and (rule := UNDERLINE.fullmatch("".join(lines[number + 1 : number + 2]))):
        return 1 if rule[1] else 2, lines[number]
    return 0, ""


def _end_of_section(lines: list[str], number: int, level: int) -> int:
    """Only a sure heading ends one: not a `#tag`, nor a line of code or of a quotation in it."""
    fence, depth = "", _quote_depth(lines[number])
    for end in range(number + 1, len(lines)):
        line = lines[end]
        if fence:
            fence = "" if line.strip(" \t>") == fence else fence
        elif opening := FENCE.match(line):
            fence = opening[1].strip(":")
        elif 0 < _heading(lines, end)[0] <= level and not (
            HASHTAG.match(line) or _quote_depth(line) > depth
        ):
            return end
    return len(lines)


def _end_of_labelled(lines: list[str], number: int, rest_of_line: str) -> int:
    if _quote_depth(lines[number]):
        return _end_of_quote(lines, number)
    if not re.search(r"\w", rest_of_line):  # a label by itself is a heading in all but name
        return _end_of_section(lines, number, level=6)
    return _end_of_paragraph(lines, number)


def _end_of_paragraph(lines: list[str], number: int) -> int:
    """With whatever is indented under it, and a list or a table that follows it."""
    for end in range(number + 1, len(lines)):
        line, is_after_gap = lines[end], not lines[end - 1].strip()
        is_new = is_after_gap and line[:1].strip(" \t\r|") and not BULLET.match(line)
        if is_new or (line.startswith("#") and not HASHTAG.match(line)):
            return end - is_after_gap
    return len(lines)


def _end_of_quote(lines: list[str], number: int) -> int:
    """A line with no `>` carries a quotation on, until a gap."""
    depth = max(1, _quote_depth(lines[number]))
    for end in range(number + 1, len(lines)):
        if not lines[end].strip(" \t\r>") and _quote_depth(lines[end]) < depth:
            return end
    return len(lines)


def _quote_depth(line: str) -> int:
    return line[: len(line) - len(line.lstrip(" \t>"))].count(">")


def _file_links(text: str, to_draw: bool) -> Iterator[Cut]:
    """`[the nurse](Ghoul%20Queen.md)` and `![](werewolf.png)`: a file's name can tell a secret."""
    for link in LINK.finditer(text):
        is_picture, words, address = link[1], link[2], link[3].strip("<> ")
        if WEB_ADDRESS.match(address) or (is_picture and to_draw):
            continue
        if is_picture or FILE_NAME.fullmatch(words):
            yield Cut(*link.span(), link[0])
        elif FILE.search(unquote(address)):
            yield Cut(*link.span(), f"“{words}” is [{unquote(address)}]({link[3]}).", words)


def _wiki_links(text: str, to_draw: bool) -> Iterator[Cut]:
    for link in WIKI_LINK.finditer(text):
        words, target = words_of(link), link["target"].strip()
        names_a_file = FILE_NAME.fullmatch(words)
        if to_draw and (link["embed"] or (words == target and not names_a_file)):
            continue
        if link["embed"] or names_a_file:
            yield Cut(*link.span(), link[0])
        elif words != target:
            yield Cut(*link.span(), f"“{words}” is [[{target}]].", words)
        else:
            yield Cut(*link.span(), "", words)


def _broken_links(text: str) -> Iterator[Cut]:
    """What is left of a line once a link or an embed has been opened and not closed."""
    for match in re.finditer(r"!?\[\[[^\n]*", WIKI_LINK.sub(lambda link: "_" * len(link[0]), text)):
        if match[0].startswith("!") or "|" in match[0]:
            yield Cut(*match.span(), text[match.start() : match.end()])


def _block_ids(text: str) -> Iterator[Cut]:
    return (Cut(*match.span(), "") for match in BLOCK_ID.finditer(text))


def _footnotes(text: str, notes: str) -> Iterator[Cut]:
    """A footnote goes with the words that refer to it."""
    private = {label for label, colon in FOOTNOTE.findall(notes) if not colon}
    private -= {label for label, colon in FOOTNOTE.findall(text) if not colon}
    for match in re.finditer(r"^\[\^([^\]\s]+)\]:.*(?:\n(?!\[\^).+|\n+[ \t]+.+)*", text, re.M):
        if match[1] in private:
            yield Cut(*match.span(), match[0])


_FINDERS = (
    _front_matter,
    _comments,
    _homebrewery_notes,
    _hidden_html,
    _bracketed_notes,
    _table_columns,
    _blocks,
    _broken_links,
    _block_ids,
)
