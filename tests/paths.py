from pathlib import Path

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
SEED = "0" * 64
EXAMPLES = ROOT / "examples"
FROZEN = ROOT / "tests" / "frozen"
