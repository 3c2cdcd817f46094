"""The wheel, as someone who has no checkout gets it."""

import shutil
import subprocess
import sys
import zipfile

from tests.support import ROOT

ROOMS = ("actors", "events", "projections", "runners", "subtitles")


def test_the_wheel_has_every_file_of_the_tree_and_runs_by_itself(tmp_path):
    tree = tmp_path / "tree"
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build")
    shutil.copytree(ROOT, tree, symlinks=True, ignore=unwanted)
    subprocess.run(
        [sys.executable, "-m", "uv", "build", "--wheel", "--quiet"], cwd=tree, check=True
    )
    with zipfile.ZipFile(next(tree.glob("dist/*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = {name for name in wheel.namelist() if ".dist-info" not in name}

    files = [path for room in ROOMS for path in (tree / room).rglob("*")]
    expected = {f"subtroupe/{path.relative_to(tree)}" for path in files if path.is_file()}
    expected |= {f"subtroupe/{p.name}" for p in (tree / "src/subtroupe").iterdir() if p.is_file()}
    assert packed == expected

    program = (
        "import sys; sys.path.insert(0, 'site'); import subtroupe.runners.cli.main as cli; "
        "assert '/site/' in cli.__file__; cli.main()"
    )
    arguments = ["translate", "--sample", "--to", "de", "--dry-run"]
    listed = subprocess.check_output([sys.executable, "-c", program, *arguments], text=True)
    assert listed.count("pending") == 3


def test_a_role_loads_no_database():
    # Ray imports the gateway's module wherever there is a handle to it.
    imports = "subtroupe.runners.hosts.role_actor, subtroupe.actors.gateway.gateway"
    code = f"import sys, {imports}; sys.exit('duckdb' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
