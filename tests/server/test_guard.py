"""Who is served."""

import base64
import secrets

from example_case import PROTEINS, STRANDLINE
from server_case import ServerCase

TOKEN = "correct-horse-battery:staple"


def basic(text):
    return "Basic " + base64.b64encode(text.encode()).decode()


class Guard(ServerCase):
    def status(self, server, **headers):
        return server.ask("GET", "/api/databases", headers=headers).status

    def test_only_the_names_of_loopback_reach_it(self):
        server = self.serve("--allow-host", "Lab.example")
        self.assertEqual(server.address[0], "127.0.0.1")
        for host in ["localhost", "LOCALHOST:9", "127.0.0.1:8080", "[::1]:80", "lab.example:443"]:
            self.assertEqual(self.status(server, Host=host), 200, host)
        for host in ["", "other.example", "localhost.example", "127.0.0.1.example", "x.lab.example", "["]:
            self.assertEqual(self.status(server, Host=host), 403, host)

    def test_pages_of_other_origins_are_refused(self):
        server = self.serve("--allow-host", "lab.example")
        for origin in [server.url, "https://lab.example"]:
            self.assertEqual(self.status(server, Origin=origin), 200, origin)
        for origin in ["null", "", "http://127.0.0.1:1", "https://other.example", server.url + ".example"]:
            answer = server.ask("POST", "/api/jobs", "MKVLAAGIVG", {"Origin": origin})
            self.assert_refused(answer, 403, "may not use this server")
            self.assertNotIn("Access-Control-Allow-Origin", answer.headers)
        self.assertEqual(server.ask("GET", "/health").json["kept"], 0)

    def test_every_route_needs_the_token(self):
        (self.folder / "token").write_text(f"{TOKEN} \r\n", encoding="utf-16")
        server = self.serve("--token-file", "token")
        for good in [f"Bearer {TOKEN}", f"bearer {TOKEN}", basic(f"anyone:{TOKEN}"), basic(f":{TOKEN}")]:
            self.assertEqual(self.status(server, Authorization=good), 200, good)
        wrong = [TOKEN[:-1], TOKEN + "x", TOKEN * 2, TOKEN.upper(), ""]
        for bad in [
            *(f"Bearer {one}" for one in wrong),
            basic(f"{TOKEN}:"),
            basic("user:"),
            "Basic %",
            TOKEN,
        ]:
            self.assertEqual(self.status(server, Authorization=bad), 401, bad)
        for method, path in [
            ("GET", "/"),
            ("GET", "/health"),
            ("POST", "/api/jobs"),
            ("POST", "/ticket/msa"),
        ]:
            answer = server.ask(method, path)
            self.assert_refused(answer, 401, "token")
            self.assertIn("Basic", answer.headers["WWW-Authenticate"])
            self.assertEqual(answer.json.get("status"), "ERROR" if "ticket" in path else None)
        self.assertEqual(self.status(server, Authorization=f"Bearer {TOKEN}", Host="other.example"), 403)

    def test_on_other_addresses_the_token_admits_any_name_but_no_other_origin(self):
        (self.folder / "token").write_text(token := secrets.token_hex())
        server = self.serve("--host", "0.0.0.0", "--token-file", "token")
        server.address = ("127.0.0.1", server.address[1])
        good = {"Authorization": f"Bearer {token}", "Host": "lab.example:8080"}
        self.assertEqual(self.status(server, **good, Origin="http://lab.example:8080"), 200)
        self.assertEqual(self.status(server, **good, Origin="http://other.example:8080"), 403)
        self.assertEqual(self.status(server), 401)

    def test_other_addresses_need_a_good_token(self):
        def refusal(status, *words):
            return self.run_command(
                STRANDLINE, "serve", "-d", PROTEINS, "--port", 0, *words, status=status
            ).stderr

        for address in ["0.0.0.0", "::"]:
            self.assertIn("needs --token-file", refusal(1, "--host", address))
        self.assertIn("token", refusal(2, "--token-file", "token"))
        for poor in ["", "\n", "short\n", "long enough but with blanks"]:
            (self.folder / "token").write_text(poor)
            self.assertIn("at least 16 characters", refusal(2, "--token-file", "token"))

    def test_answers_are_private_and_never_taken_for_pages(self):
        answer = self.serve().ask("POST", "/api/search", "><script>\nMKVLAAGIVG", no_hit_rows="")
        self.assertIn("<script>", answer.text)
        self.assertEqual(answer.headers["Content-Type"], "text/plain; charset=utf-8")
        self.assertEqual(answer.headers["X-Content-Type-Options"], "nosniff")
        self.assertEqual(answer.headers["Cache-Control"], "no-store")
        self.assertIn("default-src 'none'", answer.headers["Content-Security-Policy"])
