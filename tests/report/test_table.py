"""The table, on a terminal."""

import contextlib
import os
import pty
import re
import struct
import subprocess
import termios
from fcntl import ioctl

from searches import PROGRAM, SearchTest

WIDTH = 96
COLOUR = re.compile(r"\x1b\[\d+m")


class TableTest(SearchTest):
    def on_terminal(self, **variables):
        self.write_awkward_inputs("blastp")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 24, WIDTH, 0, 0))
        command = [PROGRAM, "search", "-q", "q.fa", "-d", "s.fa", "--device", "cpu", "--quiet"]
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
        with subprocess.Popen(command, cwd=self.folder, env=environment, stdout=terminal) as process:
            os.close(terminal)
            output = b""
            with contextlib.suppress(OSError):  # Reading fails once the program has closed its end.
                while chunk := os.read(screen, 4096):
                    output += chunk
        self.assertEqual(process.returncode, 0)
        return output.decode().replace("\r\n", "\n")

    def test_fills_the_width_and_passes_on_no_control_characters(self):
        coloured = self.on_terminal(LC_ALL="C.UTF-8")
        self.assertRegex(coloured, r"\x1b\[35m━+\x1b\[0m")
        text = COLOUR.sub("", coloured)
        self.assertIn("[2x] s<1>,\"&' \ufffd[31m", text)
        self.assertNotRegex(text, r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
        self.assertEqual(max(map(len, text.splitlines())), WIDTH)

    def test_is_plain_on_request(self):
        text = self.on_terminal(LC_ALL="C", NO_COLOR="1")
        self.assertIn("=====", text)
        self.assertNotIn("\x1b", text)
