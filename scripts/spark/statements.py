"""The little that the recorder must understand of SQL text."""

import re

TOKEN = re.compile(r"""--[^\n]*|/\*.*?\*/|\$\$.*?\$\$|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|;""", re.S)
COMMENTS = re.compile(r"(?:\s|--[^\n]*|/\*(?!\+).*?\*/)*", re.S)
OPTION = re.compile(
    r"(?:\bWITH\s+(?:RECURSIVE\s+)?|,\s*)(?!RECURSIVE\b)`?(\w+)`?\s*(?:\([\w\s,`]*\)\s*)?"
    r"(?:MAX\s+RECURSION\s+LEVEL\s+\d+\s+)?"
    r"(?:AS\s+)?(?<!\w)((NOT\s+)?MATERIALIZED)\s*(?=\()",
    re.I,
)
PYTHON_FUNCTION = re.compile(
    r"CREATE\s+(?:OR\s+REPLACE\s+)?(?:TEMP(?:ORARY)?\s+)?FUNCTION\s+(\w+)"
    r".*?\bRETURNS\s+(.*?)\s+LANGUAGE\s+PYTHON(.*?)(?:\$\$.*)?$",
    re.I | re.S,
)


def statements(text):
    """Splits at semicolons, and pads each statement so that it keeps its line numbers."""
    ends = [m.start() for m in TOKEN.finditer(text) if m.group() == ";"] + [len(text)]
    starts = [0] + [end + 1 for end in ends]
    padded = ("\n" * text.count("\n", 0, a) + text[a:b] for a, b in zip(starts, ends))
    return [sql for sql in padded if not COMMENTS.fullmatch(sql)]


def without_options(sql):
    """Blanks out [NOT] MATERIALIZED, which 4.1.2 cannot parse. Also returns whether to inline each CTE so marked."""
    inline = {}
    code = TOKEN.sub(lambda m: m.group() if m.group()[0] == "`" else " " * len(m.group()), sql)
    for match in OPTION.finditer(code):
        inline[match.group(1).lower()] = bool(match.group(3))
        start, end = match.span(2)
        sql = sql[:start] + re.sub(r"\S", " ", sql[start:end]) + sql[end:]
    return sql, inline


def python_function(sql):
    """The name, result and traits in CREATE FUNCTION ... LANGUAGE PYTHON, or None for any other statement."""
    match = PYTHON_FUNCTION.match(sql, COMMENTS.match(sql).end())
    return match and match.groups()
