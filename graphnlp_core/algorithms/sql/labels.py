"""What a node of sqlglot's tree, and the edge to it, is called on screen."""

import re

from sqlglot import exp

_KEYWORDS: dict[type, str] = {
    **{exp.EQ: "=", exp.NEQ: "<>", exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="},
    **{exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/", exp.Mod: "%", exp.Neg: "-"},
    **{exp.DPipe: "||", exp.Dot: ".", exp.Tuple: "( )", exp.Bracket: "[ ]", exp.Star: "*"},
    **{exp.Alias: "AS", exp.CTE: "AS", exp.Subquery: "AS", exp.Table: "AS", exp.Window: "OVER"},
    **{exp.Group: "GROUP BY", exp.Order: "ORDER BY", exp.ILike: "ILIKE", exp.Schema: "( )"},
    **{exp.ColumnDef: "definition", exp.Transaction: "BEGIN"},
    exp.Reference: "REFERENCES",
}
# Other ways to type a label's words.
SPELLINGS = {"<>": {"!="}, "CAST": {"::"}, "JOIN": {","}}
_ROLES = {
    **{"expressions": "item", "from_": "clause", "joins": "clause", "with_": "clause"},
    **dict.fromkeys(("where", "group", "having", "order", "limit", "offset", "qualify"), "clause"),
    **{"true": "then", "default": "else", "ifs": "branch", "false": "else", "to": "type"},
    **{"distinct": "modifier", "kind": "type", "constraints": "constraint", "columns": "column"},
    **{"partition_by": "partition by", "this": "of", "expression": "of", "tables": "of"},
    **{"actions": "action", "params": "column", "whens": "branch", "spec": "frame"},
}
_OWN_ROLES: dict[tuple[type, str], str] = {
    (exp.Alias, "this"): "value",
    (exp.CTE, "this"): "query",
    (exp.Subquery, "this"): "query",
    (exp.Update, "expressions"): "set",
    (exp.Insert, "this"): "into",
    (exp.Insert, "expression"): "rows",
    (exp.Delete, "this"): "from",
    (exp.If, "this"): "if",
    (exp.ColumnDef, "this"): "column",
    (exp.Schema, "this"): "table",
}


def is_infix(node: exp.Expr) -> bool:
    """Whether a node's own word comes after its first child."""
    after = exp.Binary | exp.SetOperation | exp.Between | exp.In | exp.Window | exp.Ordered
    naming = exp.Alias | exp.CTE | exp.Subquery | exp.Table | exp.Schema
    return isinstance(node, after | naming | exp.Filter)


def is_transparent(node: exp.Expr) -> bool:
    """Whether a node only wraps its children, as parentheses do."""
    if isinstance(node, exp.Ordered):
        return not node.args.get("desc")
    if isinstance(node, exp.Subquery | exp.Table):
        return not node.args.get("alias") and len(list(node.iter_expressions())) == 1
    lists = exp.Properties | exp.Whens | exp.IndexParameters
    return isinstance(node, lists | exp.Paren | exp.ColumnConstraint | exp.TableAlias)


def keyword(node: exp.Expr) -> str:
    """The label of a node that is neither a name nor a value."""
    if type(node) in _KEYWORDS:
        return _KEYWORDS[type(node)]
    if isinstance(node, exp.Join):
        return " ".join(filter(None, (node.method, node.side, node.kind, "JOIN")))
    if isinstance(node, exp.Ordered):
        return "DESC"
    if isinstance(node, exp.If) and isinstance(node.parent, exp.Case):
        return "WHEN"
    if isinstance(node, exp.Anonymous):
        return node.name.upper()
    name = re.sub(r"(ColumnConstraint|Property)$", "", type(node).__name__)
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_" if isinstance(node, exp.Func) else " ", name).upper()
    if isinstance(node, exp.SetOperation) and not node.args.get("distinct"):
        return f"{words} ALL"
    if isinstance(node, exp.Create | exp.Drop | exp.Alter):
        return f"{words} {node.args.get('kind') or ''}".strip()
    if isinstance(node, exp.NotNullColumnConstraint) and node.args.get("allow_null"):
        return "NULL"
    if node.args.get("negate"):
        return "IS NOT" if isinstance(node, exp.Is) else f"NOT {words}"
    return f"{words} RECURSIVE" if node.args.get("recursive") else words


def role(parent: exp.Expr, key: str) -> str:
    """Names the edge to the child that sqlglot keeps under `key`."""
    if (type(parent), key) in _OWN_ROLES:
        return _OWN_ROLES[type(parent), key]
    if key in ("this", "expression") and isinstance(parent, exp.Binary | exp.SetOperation):
        return "left" if key == "this" else "right"
    if key in ("this", "expression", "expressions") and isinstance(parent, exp.Func):
        return "argument"
    return _ROLES.get(key, key.strip("_").replace("_", " "))
