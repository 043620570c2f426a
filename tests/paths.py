"""Where the tests' data lies, and the seed that most of them use."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
EXAMPLES = ROOT / "examples"
FROZEN = ROOT / "tests" / "frozen"

SEED = "0" * 64
