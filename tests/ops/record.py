"""Records TensorFlow's answers for cases/FAMILY.py in testdata/ops/FAMILY.bin: record.py [FAMILY...]

Run it with a Python that has TensorFlow 2.19. With no family it records them all.
"""
import os
import runpy
import sys
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
sys.dont_write_bytecode = True
import recording  # noqa: E402

HERE = Path(__file__).resolve().parent

for family in sys.argv[1:] or sorted(path.stem for path in (HERE / "cases").glob("*.py")):
    recording.recorded.clear()
    recording.v1.enable_control_flow_v2()
    runpy.run_path(str(HERE / "cases" / f"{family}.py"))
    (HERE / "../../testdata/ops" / f"{family}.bin").write_bytes(b"".join(recording.recorded.values()))
    print(f"{family}: {len(recording.recorded)} cases")
