"""Parses SQL with sqlglot, and refuses the prose and fragments that it would let through."""

import logging
import re
from typing import NamedTuple, NoReturn

from sqlglot import Dialect, exp
from sqlglot.errors import ParseError, TokenError
from sqlglot.tokens import Token, TokenType

from graphnlp_core.errors import InputError

# It warns of each statement that it cannot parse, and those are refused here with their place.
logging.getLogger("sqlglot").setLevel(logging.ERROR)

_NOT_SQL = re.compile(r"\ufeff|^```\w*", re.MULTILINE)
_STATEMENTS = (
    *(exp.Query, exp.Insert, exp.Update, exp.Delete, exp.Merge),
    *(exp.Create, exp.Drop, exp.Alter, exp.TruncateTable),
)
# "Begin" and "Use this" are English too, so these count only beside one of the above.
_ASIDES = (exp.Transaction, exp.Commit, exp.Rollback, exp.Use, exp.Set, exp.Describe, exp.Grant)
_PROSE_WORDS = {"the", "this", "that", "these", "those", "my", "your", "our", "their", "them"}
_AFTER_A_LIST = (
    *(TokenType.COMMA, TokenType.FROM, TokenType.WHERE, TokenType.JOIN, TokenType.GROUP_BY),
    *(TokenType.HAVING, TokenType.ORDER_BY, TokenType.R_PAREN),
)
_CURLY_QUOTE = re.compile("[‘’“”]")
# sqlglot backtracks, and its work can double with each nested call or each JOIN with no ON.
_SPARE_NODES, _NODES_PER_TOKEN = 10_000, 10


class Statement(NamedTuple):
    tree: exp.Expr
    tokens: list[Token]


def _refuse(text: str, offset: int, problem: str) -> NoReturn:
    lines = re.split(r"\r\n|\r|\n", text[:offset].removeprefix("\ufeff"))
    raise InputError(f"Not SQL at line {len(lines)}, column {len(lines[-1]) + 1}: {problem}.")


def _tokens(text: str, dialect: Dialect) -> list[Token]:
    tokenizer = dialect.tokenizer()
    try:
        return tokenizer.tokenize(text)
    except TokenError:
        done = tokenizer.tokens[-1].end + 1 if tokenizer.tokens else 0
        start = len(text) - len(text[done:].lstrip())
        _refuse(text, start, "a quotation or comment is never closed, or a literal is malformed")


def _parse(text: str, tokens: list[Token], dialect: Dialect) -> exp.Expr | None:
    for token in tokens:
        if token.token_type is TokenType.VAR and (curly := _CURLY_QUOTE.search(token.text)):
            _refuse(
                text, token.start + curly.start(), f"{curly[0]} is curly. Type a straight quote"
            )
    parser = dialect.parser(max_nodes=_SPARE_NODES + _NODES_PER_TOKEN * len(tokens))
    try:
        return parser.parse(tokens, text)[0]
    except (ParseError, RecursionError) as error:
        if not isinstance(error, ParseError) or isinstance(error.__cause__, RecursionError):
            _refuse(text, tokens[0].start, "the statement is nested too deeply to parse")
        if "Maximum number of AST nodes" in str(error):
            _refuse(text, tokens[0].start, "too many nested calls, or JOINs with no ON, to parse")
        found = error.errors[0] if error.errors else {}
        place = found.get("line"), found.get("col")
        token = next((t for t in tokens if (t.line, t.col) == place), tokens[-1])
        expected = re.match(
            r"Expect(?:ed|ing) ([\w ()]+?)(?: but .*)?$", found.get("description", "")
        )
        problem = f"expected {expected[1]}" if expected else "something is missing or out of place"
        advice = ". If it is another dialect's syntax, choose that dialect"
        advice = advice if not expected or token.text in ("[", "`") else ""
        _refuse(text, token.start, f"{problem} near {token.text[:20]!r}{advice}")


def _lack(tree: exp.Expr) -> str | None:
    """What a statement lacks that no database would do without."""
    for node in tree.walk():
        if isinstance(node, exp.Select) and not node.expressions:
            return "SELECT has nothing to select"
    if isinstance(tree, exp.Query) and tree.find(exp.Column) and not tree.find(exp.From):
        return "there are columns but no FROM"
    if isinstance(tree, exp.Update) and not tree.expressions:
        return "UPDATE has no SET"
    if isinstance(tree, exp.Delete) and not (tree.this or tree.args.get("where")):
        return "DELETE has no FROM"
    if isinstance(tree, exp.Insert) and not any(map(tree.args.get, ("expression", "default"))):
        return "INSERT has no VALUES or SELECT"
    return None


def _check(text: str, tree: exp.Expr, tokens: list[Token]) -> None:
    start, opening = tokens[0].start, tokens[0].text[:20]
    if isinstance(tree, exp.Command):
        _refuse(text, start, f"sqlglot has no grammar for this statement starting {opening!r}")
    is_query = any(token.token_type is TokenType.SELECT for token in tokens)
    if not isinstance(tree, _STATEMENTS + _ASIDES) or (
        isinstance(tree, exp.Query) and not is_query
    ):
        _refuse(text, start, f"expected a statement such as SELECT, but found {opening!r}")
    if lack := _lack(tree):
        _refuse(text, start, lack)
    for name in tree.find_all(exp.Identifier):
        is_bare = isinstance(name.parent, exp.Table | exp.Column) and len(name.parent.parts) == 1
        if is_bare and not name.quoted and name.name.lower() in _PROSE_WORDS:
            problem = f"{name.name!r} reads as prose. If it is a name, put it in quotes"
            _refuse(text, name.meta.get("start", start), problem)
    unfinished = {TokenType.COMMA: "this comma", TokenType.GROUP_BY: "GROUP BY"}
    if tree.find(exp.Join):  # elsewhere ON can be a value, as in SET NOCOUNT ON
        unfinished[TokenType.ON] = "ON"
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        ends_list = following is None or following.token_type in _AFTER_A_LIST
        if token.token_type in unfinished and ends_list:
            _refuse(text, token.start, f"nothing follows {unfinished[token.token_type]}")


def parse_statements(text: str, dialect: Dialect) -> list[Statement]:
    """Raises `InputError` with a line and a column unless all of the text is SQL."""
    blanked = _NOT_SQL.sub(lambda found: " " * len(found[0]), text)
    groups: list[list[Token]] = [[]]
    for token in _tokens(blanked, dialect):
        if token.token_type is TokenType.SEMICOLON:
            groups.append([])
        else:
            groups[-1].append(token)
    statements = []
    for tokens in filter(None, groups):
        opening = tokens[0]
        is_word = opening.token_type in (TokenType.VAR, TokenType.NUMBER, TokenType.STRING)
        tree = (
            None
            if is_word and opening.text.upper() != "START"
            else _parse(blanked, tokens, dialect)
        )
        tree = tree or exp.Null()
        _check(text, tree, tokens)
        statements.append(Statement(tree, tokens))
    if not any(isinstance(tree, _STATEMENTS) for tree, _ in statements):
        start = statements[0].tokens[0].start if statements else 0
        _refuse(text, start, "no statement queries, changes or defines a table")
    return statements
