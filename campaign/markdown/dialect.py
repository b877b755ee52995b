"""Markdown as GMs write it, in Obsidian, Homebrewery or on GitHub, turned into safe HTML."""

import re
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from campaign.markdown import elements
from campaign.markdown.elements import BLOCK_TAGS, READ_ALOUD, SAME_AS, Enclosure, Marks
from campaign.markdown.marks import (
    BLOCK_ID,
    CALLOUT,
    COMMENT,
    INLINE_FOOTNOTE,
    WEB_ADDRESS,
    WIKI_LINK,
    words_inside,
    words_of,
)
from campaign.markdown.secrecy import FRONT_MATTER, PRIVATE_NAME, PRIVATE_TITLE

# Each level of quotation reads its lines again, and the parser drops all text past its own limit.
DEEPEST_QUOTE, DEEPEST_LIST = 3, 20
# A quotation carries on over lines with no `>`. Unbounded, each one would search the whole text.
MOST_UNMARKED_LINES = 20
MOST_TABLE_CELLS = 5_000

ALIGNMENTS = {"text-align:center": "text-center", "text-align:right": "text-end"}

TICK_BOX = re.compile(r"\[([ xX])\]\s+")
CODE = re.compile(r"<(script|style)\b[^<>]*>(?:(?!<\1).)*?</\1>", re.DOTALL | re.I)
BOX_OPENING = re.compile(r"\{\{([^\s{}]*)|:{3,} *([a-zA-Z].*)")
LAYOUT = re.compile(r"\\(?:page|column)(?:break)?(?:num)?\b.*|:+|\{[^{}]*\}")
HOMEBREWERY_SPAN = re.compile(r"\{\{[\w#-][^\s{}]*(?: ([^{}\n]*))?\}\}|(?<=[)}])\{[^{}\n]*\}")
LINK_AHEAD = re.compile(r"!?\[(?:[^\[\]]|\[[^\[\]]*\])*\]\(")
HIGHLIGHT = re.compile(r"==(?=[^\s=])([^\n]{1,1000}?)(?<=[^\s=])==")
# Unicode keeps these two for a program's own use. They stand for a comment's ends while parsing.
COMMENT_START, COMMENT_END = "\ufdd0", "\ufdd1"


def to_html(text: str) -> tuple[str, Marks]:
    text = re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff")
    text = CODE.sub(_line_ends, re.sub(f"[{COMMENT_START}{COMMENT_END}]", "", text))
    marks = Marks(COMMENT.sub(_line_ends, text).split("\n"))
    text = COMMENT.sub(lambda c: f"{COMMENT_START}{words_inside(c)}{COMMENT_END}", text)
    if not FRONT_MATTER.match(text):  # a text may also open with words between two rules
        text = re.sub(r"\A---+(?= *\n)", "***", text)
    env = {"marks": marks, "tables": _most_cells(text) <= MOST_TABLE_CELLS}
    html = _parser.render(text, env)
    html = html.replace(COMMENT_START, "<small class=comment>").replace(COMMENT_END, "</small>")
    return elements.cleaner.clean(html), marks


def _line_ends(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _most_cells(text: str) -> int:
    """Short rows are padded to the table's width, so a little text can ask for a million cells."""
    cells = columns = 0
    for line in text.split("\n"):
        columns = max(columns, line.count("|")) if line.strip(" \t") else 0
        cells += columns
    return cells


# Block rules


def _starts_with(state: StateBlock, line: int, *marks: str) -> bool:
    return state.src.startswith(marks, state.bMarks[line] + state.tShift[line])


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return state.env["tables"] and rules_block.table(state, start, end, silent)


def _list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return state.level < 2 * DEEPEST_LIST and rules_block.list_block(state, start, end, silent)


def _blockquote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    marks = state.env["marks"]
    if marks.quote_depth >= DEEPEST_QUOTE or not _starts_with(state, start, ">"):
        return False
    if not silent:
        unmarked = (n for n in range(start, end) if not _starts_with(state, n, ">"))
        end = next(
            (
                n
                for count, n in enumerate(unmarked)
                if state.isEmpty(n) or count == MOST_UNMARKED_LINES
            ),
            end,
        )
    marks.quote_depth += 1
    matched = rules_block.blockquote(state, start, end, silent)
    marks.quote_depth -= 1
    return matched


def _box(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line that opens or closes `{{a block` or `::: a block`, or that only lays out a page."""
    if not _starts_with(state, start, *"{}:\\"):
        return False
    first = state.bMarks[start] + state.tShift[start]
    line, marks = state.src[first : state.eMarks[start]].rstrip(), state.env["marks"]
    opening = BOX_OPENING.fullmatch(line)
    closes = line == "}}" or (line.startswith(":::") and not line.strip(":"))
    if not (opening or closes or LAYOUT.fullmatch(line)):
        return False
    if not silent:
        token = state.push("html_block", "", 0)
        if opening:
            token.content = marks.open_box(opening[1] or opening[2] or "", start + 1, state.level)
        elif closes:
            token.content = marks.close_box(start, state.level)
        state.line = start + 1
    return True


# Core rules, the first before the words of each block are parsed and the second after


def _read_blocks(state: StateCore) -> None:
    marks, tokens = state.env["marks"], state.tokens
    quotes: list[Token] = []
    for place, token in enumerate(tokens):
        if token.type == "heading_open" and token.tag in SAME_AS:
            token.attrSet("data-level", token.tag[1])  # so that a selection keeps its sections
        token.tag = SAME_AS.get(token.tag, token.tag)
        # Table cells are aligned by an inline style, which the content security policy forbids.
        if alignment := ALIGNMENTS.get(str(token.attrs.pop("style", ""))):
            token.attrSet("class", alignment)
        if token.type == "blockquote_open":
            quotes.append(token)
            _read_quote(token, tokens[place + 1 : place + 3], marks)
        elif token.type == "blockquote_close":
            token.tag = quotes.pop().tag
        elif token.type == "list_item_open" and tokens[place + 1].type == "paragraph_open":
            _read_tick_box(token, tokens[place + 2], marks)
        elif token.type == "inline":
            token.content = _without_layout(token.content)


def _read_quote(quote: Token, first: Sequence[Token], marks: Marks) -> None:
    words = first[-1]
    if callout := words.type == "inline" and CALLOUT.match(words.content):
        kind = callout["kind"].partition("|")[0]
        is_private = PRIVATE_NAME.search(kind) or PRIVATE_TITLE.match(callout["title"])
        if is_private or not READ_ALOUD.search(kind):
            quote.tag, quote.attrs["class"] = "aside", "callout"
        title = callout["title"] or (kind.capitalize() if quote.tag == "aside" else "")
        words.meta["titled"] = bool(title)
        words.content = f"{title}{words.content[callout.end() :]}".lstrip("\n")
    start, end = quote.map or (0, 0)
    if quote.tag == "aside":
        marks.asides.append(Enclosure(quote.tag, start, end))
    else:
        quote.attrs["data-quote"] = marks.add_quote(
            Enclosure(quote.tag, start + bool(callout), end)
        )


def _read_tick_box(item: Token, words: Token, marks: Marks) -> None:
    if (box := TICK_BOX.match(words.content)) and words.map:
        lines = [line.lstrip(" \t>") for line in marks.lines[slice(*words.map)]]
        source = TICK_BOX.split(" ".join(lines), maxsplit=1)[2:]
        words.meta["box"], words.content = len(marks.tick_boxes), words.content[box.end() :]
        marks.tick_boxes.append(("".join(source).strip(), box[1] != " "))
        item.attrSet("class", "tick-box")


def _without_layout(words: str) -> str:
    words = HOMEBREWERY_SPAN.sub(lambda span: span[1] or "", BLOCK_ID.sub("", words))
    words = INLINE_FOOTNOTE.sub(r" (\1)", words)
    return re.sub(r"(?m)^(?:> ?)+|(?<= ):: ?|(?<=\*)::", "", words)


def _read_words(state: StateCore) -> None:
    for block in state.tokens:
        if not (tokens := block.children):
            continue
        line = block.map[0] if block.map else 0
        for token in tokens:
            line += token.type.endswith("break")
            if token.type == "html_inline":
                typed, level = token.content, block.level - 1  # less its paragraph
                token.block = elements.name_of(typed) in BLOCK_TAGS
                token.content = elements.element_for(typed, state.env["marks"], line, level)
                line += typed.count("\n")
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if token.type == "softbreak" and (before.block or after.block):
                token.type, token.content = "text", " "
        if block.meta.get("titled"):
            _make_title(tokens)
        if "box" in block.meta:
            tokens.insert(0, _html(f'<input data-box="{block.meta["box"]}">'))


def _make_title(tokens: list[Token]) -> None:
    end = next((n for n, token in enumerate(tokens) if token.type.endswith("break")), len(tokens))
    tokens[: end + 1] = [
        _html('<strong class="callout-title">'),
        *tokens[:end],
        _html("</strong>\n"),
    ]


def _html(content: str) -> Token:
    return Token("html_block", "", 0, content=content)


# Inline rules


def _link_or_picture(state: StateInline, silent: bool) -> bool:
    """The parser's own rules would search every level of `[[[[…` for a link."""
    return bool(LINK_AHEAD.match(state.src, state.pos, state.posMax)) and (
        rules_inline.link(state, silent) or rules_inline.image(state, silent)
    )


def _wiki_link(state: StateInline, silent: bool) -> bool:
    if not (link := WIKI_LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token, target = state.push("html_block", "", 0), link["target"].strip()
        if link["embed"]:
            token.content = elements.picture(target, link["words"] or "")
        else:
            token.content = f'<a data-target="{escape(target)}">{escape(words_of(link))}</a>'
    state.pos = link.end()
    return True


def _highlight(state: StateInline, silent: bool) -> bool:
    if silent or not (words := HIGHLIGHT.match(state.src, state.pos, state.posMax)):
        return False
    limit = state.posMax
    state.push("mark_open", "mark", 1)
    state.pos, state.posMax = words.span(1)
    state.md.inline.tokenize(state)
    state.push("mark_close", "mark", -1)
    state.pos, state.posMax = words.end(), limit
    return True


# Drawing


def _address(token: Token, attribute: str) -> str:
    address = str(token.attrs[attribute])
    return address if WEB_ADDRESS.match(address) else _parser.normalizeLinkText(address)


def _front_matter(token: Token, env: Any) -> str:
    lines = "<br>".join(map(escape, token.content.split("\n")))
    return f'<p><small class="comment">{lines}</small></p>'


def _footnote(token: Token, env: Any) -> str:
    number = env["footnotes"]["refs"][f":{token.meta['label']}"] + 1
    return f'<aside class="footnote"><sup>{number or ""}</sup>'


_DRAWN_BY: dict[str, Callable[[Token, Any], str]] = {
    "link_open": lambda token, _: elements.link(_address(token, "href")),
    "image": lambda token, _: elements.picture(_address(token, "src"), token.content),
    "softbreak": lambda *_: "<br>",
    "hardbreak": lambda *_: "<br>",
    "fence": lambda token, _: f"<pre>{escape(token.content)}</pre>",
    "front_matter": _front_matter,
    "footnote_ref": lambda token, _: f"<sup>{token.meta['id'] + 1}</sup>",
    "footnote_reference_open": _footnote,
    "footnote_reference_close": lambda *_: "</aside>",
}


def _draw(renderer: Any, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    return _DRAWN_BY[tokens[place].type](tokens[place], env)


class _Parser(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("commonmark", {"breaks": True, "maxNesting": 2 * DEEPEST_LIST + 10})
        self.use(front_matter_plugin).use(footnote_plugin, inline=False, move_to_end=False)
        # An indented line is no code in anybody's notes, and Markdown goes on inside HTML. With
        # no references, one long address cannot be repeated into a huge page.
        self.enable(["strikethrough", "table"]).disable(["code", "html_block", "reference"])
        self.disable("image").inline.ruler.at("link", _link_or_picture)
        ends = ["paragraph", "blockquote", "list"]
        self.block.ruler.at("table", _table, {"alt": ends[:1]})
        self.block.ruler.at("list", _list, {"alt": ends[:2]})
        self.block.ruler.at("blockquote", _blockquote, {"alt": ends})
        self.block.ruler.before("table", "box", _box, {"alt": ends})
        self.core.ruler.before("inline", "read_blocks", _read_blocks)
        self.core.ruler.after("inline", "read_words", _read_words)
        self.inline.ruler.before("link", "wiki_link", _wiki_link)
        self.inline.ruler.before("link", "highlight", _highlight)
        for name in _DRAWN_BY:
            self.add_render_rule(name, _draw)

    def validateLink(self, url: str) -> bool:
        """`Sailing [Vessel](PA)` is no link."""
        return bool(re.search(r"[:/#]|\.\w", url))


_parser = _Parser()
