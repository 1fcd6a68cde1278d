"""The header keeps what was released, and the check tells a break from an addition."""

import runpy
import sys
import unittest

from support import ROOT, run

SCRIPT = ROOT / "bindings" / "cpp" / "abi.py"
ABI = runpy.run_path(str(SCRIPT))

SEEK = "enum kdpp_status kdpp_sampler_seek(struct kdpp_sampler *sampler, uint64_t draw);"

BREAKS = [
    (SEEK, ""),
    (SEEK, SEEK.replace("uint64_t", "uint32_t")),
    (SEEK, SEEK.replace("draw)", "draw, int whence)")),
    (SEEK, SEEK.replace("*sampler", "**sampler")),
    (SEEK, SEEK.replace("enum kdpp_status", "void")),
    ("KDPP_IO = 4", "KDPP_IO = 11"),
    ("KDPP_OPTION_TEXT,", "KDPP_OPTION_FLAG, KDPP_OPTION_TEXT,"),
    ("} kdpp_option_info;", "int flags; } kdpp_option_info;"),
    ("int thread_safe;", "int64_t thread_safe;"),
    ("int symmetric;", "int flags; int symmetric;"),
    ("const char *name, double *value);", "const char *name, float *value);"),
    ("typedef double (*kdpp_entry_fn)", "typedef float (*kdpp_entry_fn)"),
]

ADDITIONS = [
    (SEEK, SEEK + "\nvoid kdpp_sampler_rewind(struct kdpp_sampler *sampler);"),
    (SEEK, SEEK.replace("draw)", "number)")),
    ("} kdpp_status;", "KDPP_LATER = 99, } kdpp_status;"),
    ("} kdpp_option_type;", "KDPP_OPTION_LATER, } kdpp_option_type;"),
    ("} kdpp_host;", "int later; } kdpp_host;"),
    ("} kdpp_plugin;", "int later; } kdpp_plugin;"),
]


class Abi(unittest.TestCase):
    def broken_by(self, old, new):
        header = ABI["HEADER"].read_text()
        self.assertIn(old, header)
        return ABI["broken"](ABI["RECORD"].read_text().splitlines(), header.replace(old, new))

    def test_the_header_keeps_what_was_released(self):
        run(sys.executable, SCRIPT)

    def test_a_break_is_caught(self):
        for old, new in BREAKS:
            self.assertTrue(self.broken_by(old, new), new)

    def test_an_addition_passes(self):
        for old, new in ADDITIONS:
            self.assertEqual(self.broken_by(old, new), [])
