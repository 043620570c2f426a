"""A forger who knows the format: he edits events, and then recomputes every seal."""

import hashlib
import json


def read_commits(folder):
    paths = sorted((folder / "log").glob("??????.jsonl"))
    return [[json.loads(line) for line in path.read_bytes().split(b"\n")[:-2]] for path in paths]


def write_commits(folder, commits):
    """Each commit is its header and its events."""
    for path in (folder / "log").glob("??????.jsonl"):
        path.unlink()
    previous = None
    for number, (header, *events) in enumerate(commits):
        lines = [header | {"number": number, "previous": previous}, *events]
        body = "".join(
            json.dumps(line, separators=(",", ":"), ensure_ascii=False) + "\n" for line in lines
        )
        previous = hashlib.sha256(body.encode()).hexdigest()
        seal = json.dumps({"type": "seal", "sha256": previous}, separators=(",", ":"))
        (folder / "log" / f"{number:06d}.jsonl").write_bytes(f"{body}{seal}\n".encode())


def forge(folder, number, sort, change):
    """Edits the first event of a type in a commit, or drops it. Returns its `seq`."""
    commits = read_commits(folder)
    index = next(n for n, event in enumerate(commits[number]) if event["type"] == sort)
    changed = change(commits[number][index])
    commits[number][index : index + 1] = (
        [] if changed is None else [commits[number][index] | changed]
    )
    write_commits(folder, commits)
    return sum(len(commit) - 1 for commit in commits[:number]) + index
