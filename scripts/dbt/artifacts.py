"""Makes dbt's artifacts small, and the same on every machine and day."""

import json
import shutil

MOMENT = "2026-01-01T00:00:00.000000Z"
STEADY = {
    "generated_at": MOMENT,
    "invocation_started_at": MOMENT,
    "run_started_at": MOMENT,
    "invocation_id": "11111111-1111-4111-8111-111111111111",
    "created_at": 0,
    "root_path": "/harbour",
    "user_id": None,
    "owner": None,
}


def steady(value):
    if isinstance(value, dict):
        # A table's statistics come in another order each time.
        keys = sorted(value) if "has_stats" in value else value
        return {key: STEADY[key] if key in STEADY and value[key] else steady(value[key]) for key in keys}
    return [steady(item) for item in value] if isinstance(value, list) else value


def read_artifacts(target):
    """Without the macros and docs that come with dbt, which are nine tenths of a manifest."""
    paths = [path for path in (target / "manifest.json", target / "catalog.json") if path.exists()]
    artifacts = {path.name: steady(json.loads(path.read_text())) for path in paths}
    manifest = artifacts["manifest.json"]
    for section in ("macros", "docs"):
        own = manifest["metadata"]["project_name"]
        manifest[section] = {key: node for key, node in manifest[section].items() if node["package_name"] == own}
    compiled = [path for path in (target / "compiled").rglob("*") if path.is_file()]
    return {**artifacts, **{str(path.relative_to(target)): path.read_text() for path in compiled}}


def json_text(sections):
    """One node to a line, so that a diff shows which changed."""

    def section_text(section):
        if not isinstance(section, dict) or not section:
            return json.dumps(section)
        lines = (f"{json.dumps(key)}: {json.dumps(section[key], separators=(',', ':'))}" for key in sorted(section))
        return "{\n" + ",\n".join(lines) + "\n}"

    return "{" + ",\n".join(f"{json.dumps(name)}: {section_text(section)}" for name, section in sections.items()) + "}\n"


def write_artifacts(artifacts, target):
    shutil.rmtree(target, ignore_errors=True)
    for name, content in artifacts.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_text(content if isinstance(content, str) else json_text(content))


def write_difference(base, pull, path):
    """For each node of the manifest, the fields that differ. Null stands for a field that is gone."""
    before, after = base["manifest.json"]["nodes"], pull["manifest.json"]["nodes"]
    assert before.keys() == after.keys(), "a pull request may not add or remove a node"
    changes = {
        name: {field: node.get(field) for field in sorted({*node, *before[name]}) if node.get(field) != before[name].get(field)}
        for name, node in after.items()
    }
    path.write_text(json_text({"nodes": {name: fields for name, fields in changes.items() if fields}}))
