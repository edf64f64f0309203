"""Small seeded tables for one query: keys that join, values that its filters ask for, and dirt in a chosen share."""

import base64
import datetime
import json
import random
import re
import shutil
from collections import defaultdict
from urllib.parse import quote

from pyspark.sql import types as T

KEYS = 8
ROWS_IF_LARGE = 64
LARGE_BYTES = 200e6
KEY_NAME = re.compile(r"(?:^|_)(?:id|sk|number)$|key$")
LITERAL = r"'[^']*'|(?<![\w.])\d+(?:\.\d+)?"
# What follows a column's name, up to the last literal that it is compared with.
COMPARED = rf"\)?\s*(?:[<>=!]+|(?:not\s+)?(?:in|between|like))((?:[\s(,+]|and\b|cast\b|date\b|timestamp\b|{LITERAL})+)"
DAY = re.compile(r"\d{4}-\d\d-\d\d")
DIRTY_STRINGS = ["", " 7 ", "n/a", "1e9x", "2025-13-45", "{", "Ünï"]
# The day before the clock that hooks.py pins.
YESTERDAY = datetime.date(2099, 12, 31)


def compared_with(name, sql):
    found = re.findall(rf"\b{re.escape(name)}{COMPARED}", sql, re.I)
    return [literal.strip("'") for run in found for literal in re.findall(LITERAL, run)]


def numbers(texts):
    return [float(text) for text in texts if re.fullmatch(r"\d+(?:\.\d+)?", text)]


def days(texts):
    found = []
    for text in texts:
        try:
            found += [datetime.date.fromisoformat(day) for day in DAY.findall(text)]
        except ValueError:
            pass
    # A day is moved by one, which the ends of the calendar leave no room for.
    return [day for day in found if datetime.date.min < day < datetime.date.max]


class Seeder:
    """`dirt` is the chance of a NULL, and also that of a zero or a string that no cast takes."""

    def __init__(self, sql, seed, dirt):
        self.sql, self.seed, self.dirt = sql, seed, dirt
        literals = [literal.strip("'") for literal in re.findall(LITERAL, sql)]
        self.years = [year for year in numbers(literals) if 1990 <= year <= 2100]
        self.days = days(literals) or [YESTERDAY]
        self.asked = {}

    def number(self, name, asked, rng):
        choices = numbers(asked) or (self.years if "year" in name else [])
        if choices and rng.random() < 0.85:
            return rng.choice(choices) + rng.choice([0, 0, 0, 0, 1])
        return rng.randint(1, KEYS) if KEY_NAME.search(name) or rng.random() < 0.6 else rng.randint(1, 99)

    def value(self, name, kind, rng, nullable=True):
        if nullable and rng.random() < self.dirt:
            return None
        if name not in self.asked:
            self.asked[name] = compared_with(name, self.sql)
        asked, is_dirty = self.asked[name], rng.random() < self.dirt
        if isinstance(kind, T.NumericType):
            number = 0 if is_dirty else self.number(name, asked, rng)
            if isinstance(kind, T.IntegralType):
                return int(number) % 2 ** {T.ByteType: 7, T.ShortType: 15, T.IntegerType: 31}.get(type(kind), 63)
            # Quarters add up exactly in any order.
            number += rng.choice([0, 0.25, 0.5]) if number else 0
            return number % 10 ** (kind.precision - kind.scale) if isinstance(kind, T.DecimalType) else number
        if isinstance(kind, (T.StringType, T.CharType, T.VarcharType)):
            wanted = asked and rng.random() < 0.85
            text = rng.choice(asked).replace("%", "") if wanted else str(rng.randint(1, KEYS // 2))
            return (rng.choice(DIRTY_STRINGS) if is_dirty else text)[: getattr(kind, "length", None)]
        if isinstance(kind, (T.DateType, T.TimestampType, T.TimestampNTZType)):
            day = rng.choice(days(asked) or self.days) + datetime.timedelta(rng.choice([-1, 0, 0, 1]))
            return str(day) if isinstance(kind, T.DateType) else f"{day}T{rng.randrange(24):02}:{rng.randrange(60):02}:00"
        if isinstance(kind, T.BooleanType):
            return rng.random() < 0.6
        if isinstance(kind, T.BinaryType):
            return base64.b64encode(rng.randbytes(2)).decode()
        if isinstance(kind, T.ArrayType):
            return [self.value(name, kind.elementType, rng) for _ in range(0 if is_dirty else rng.randint(1, 3))]
        if isinstance(kind, T.MapType):
            return {str(key): self.value(name, kind.valueType, rng) for key in range(0 if is_dirty else 2)}
        if isinstance(kind, T.StructType):
            return self.row(kind, rng)
        return None

    def row(self, struct, rng):
        return {field.name: self.value(field.name.lower(), field.dataType, rng, field.nullable) for field in struct}

    def rows(self, table, struct, size):
        rng = random.Random(f"{self.seed} {table}")
        rows = [self.row(struct, rng) for _ in range(ROWS_IF_LARGE if size >= LARGE_BYTES else KEYS)]
        first = struct[0]
        # Every key has a row to join with, and in a small table exactly one.
        if KEY_NAME.search(first.name.lower()) and isinstance(first.dataType, T.IntegralType):
            for index, row in enumerate(rows[:KEYS]):
                row[first.name] = index + 1
        return rows


def write_table(folder, rows, partition_columns):
    """As JSON lines, which needs no Spark job."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    parts = defaultdict(list)
    for row in rows:
        values = [(name, row[name]) for name in partition_columns]
        path = [f"{name}={'__HIVE_DEFAULT_PARTITION__' if v in (None, '') else quote(str(v), '')}" for name, v in values]
        parts[folder.joinpath(*path)].append({name: v for name, v in row.items() if name not in partition_columns})
    for path, own in parts.items():
        path.mkdir(parents=True, exist_ok=True)
        (path / "rows.json").write_text("".join(json.dumps(row) + "\n" for row in own))
