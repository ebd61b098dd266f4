"""The HTML report's filters, links and keyboard."""

from page_case import FAMILY_SIZE, PageTest
from searches import CODONS


class FilterTest(PageTest):
    def setUp(self):
        super().setUp()
        self.browser.open(self.family_page())

    def box_and_rows(self):
        return self.browser.first("[name=text]", "node.value"), len(self.column("rank"))

    def test_filters_apply_after_coming_back_to_the_page(self):
        self.filter(text="rare")
        self.browser.leave_and_come_back()
        self.assertEqual(self.box_and_rows(), ("rare", 30))

    def test_filters_apply_after_going_back_to_a_query(self):
        self.filter(text="rare")
        self.browser.follow("location.hash = 2")
        self.assertEqual(self.box_and_rows(), ("rare", 30))
        self.filter(text="member77")
        self.browser.follow("history.back()")
        self.assertEqual(self.box_and_rows(), ("rare", 30))
        self.browser.follow("history.forward()")
        self.assertEqual(self.box_and_rows(), ("member77", 1))

    def test_the_count_follows_the_filters(self):
        for text, count in [
            ("KINASE usual", "119 of 149 subjects match, 100 shown"),
            ("rare", "30 of 149 subjects match"),
            ("", "149 subjects, 100 shown"),
        ]:
            self.filter(text=text)
            self.assertEqual(self.text("#hit-count"), count)

    def test_a_limit_keeps_the_rows_that_show_it(self):
        for key, sign in [("identity", 1), ("evalue", -1)]:
            shown = [text.rstrip("%") for text in self.column(key)]
            for limit in list(dict.fromkeys(shown))[:6]:
                self.filter(**{key: limit})
                expected = [text for text in shown if sign * float(text) >= sign * float(limit)]
                self.assertEqual([text.rstrip("%") for text in self.column(key)], expected)
            self.filter(**{key: ""})

    def test_a_bad_limit_is_marked_and_explained(self):
        for key, text, name in [
            ("evalue", "1e-", "E-value"),
            ("evalue", "-5", "E-value"),
            ("identity", "101", "Identity"),
            ("cover", "most", "Cover"),
            ("region", "500-600", "Region"),
        ]:
            with self.subTest(text):
                self.filter(**{key: text})
                self.assertEqual(self.browser.each("[aria-invalid=true]", "node.name"), [key])
                self.assertIn(f"{name} is not applied", self.text("#filter-errors"))
                self.assertEqual(len(self.column("rank")), 100)
                self.filter(**{key: ""})
        self.filter(evalue="1E-5", identity="99,5 %", cover="100", region="1..20")
        self.assertEqual((self.text("#filter-errors"), len(self.column("rank"))), ("", 3))

    def test_an_empty_result_is_explained_and_can_be_undone(self):
        self.filter(text="phosphatase", cover="50")
        self.assertIn("No hit passes", self.text("#no-match"))
        self.assertEqual(self.text("#applied-filters"), "Filters: title has “phosphatase”, cover ≥ 50%")
        self.browser.click("#no-match button")
        self.assertEqual((self.box_and_rows(), self.text("#no-match")), (("", 100), ""))

    def test_more_hits_take_the_focus(self):
        self.browser.first("#more-hits", "node.focus()")
        self.browser.press("Enter")
        self.assertEqual((len(self.column("rank")), self.text(":focus > .rank")), (FAMILY_SIZE, "101"))


class QueryListTest(PageTest):
    TITLES = ["sp|P1|A_B", "1", "50%#é&", "twin one", "twin two", "7157"]
    TITLES += [f"q{i} heat shock protein {i}" for i in range(7, 701)]

    def open(self, fragment="", width=1400):
        protein = self.letters(CODONS, 30)
        page = self.page_of([(title, protein) for title in self.TITLES], [("s", protein)])
        self.browser.open(page, fragment, width)

    def test_a_link_by_id_scrolls_the_list_and_names_the_tab(self):
        for width in (375, 1400):
            self.open("#id=q650", width)
            self.assertEqual(self.text("#query-id"), "q650")
            self.assertRegex(self.browser.evaluate("document.title"), "^q650 .*blastp")
            box = self.browser.first("[aria-current]", "node.getBoundingClientRect().toJSON()")
            on_top = f"document.elementFromPoint({box['x'] + 20}, {box['y'] + 20})?.closest('a')?.title"
            self.assertEqual(self.browser.evaluate(on_top), "q650 heat shock protein 650")
        self.browser.click("#earlier-queries")
        self.assertEqual((self.text(":focus b"), len(self.browser.texts("nav a"))), ("q500", 700))

    def test_links_name_ids_and_lead_to_their_own_queries(self):
        self.open()
        links = self.browser.each("nav a", "node.hash")[:6]
        self.assertEqual(links[:2], ["#id=sp|P1|A_B", "#id=1"])
        typed = {"#2": 2, "#1": 1, "#600": 600, "#q9": 9, "#7157": 6, "#sp%7CP1%7CA_B": 1}
        self.browser.type("#query-filter", "hides them all")
        for fragment, number in [*zip(links, range(1, 7), strict=True), *typed.items()]:
            self.browser.follow(f"location.hash = '{fragment}'")
            self.assertEqual(self.browser.each("[aria-current]", "node.title"), [self.TITLES[number - 1]])

    def test_a_wrong_link_says_so(self):
        self.open("#id=q7")
        for fragment, name in [("id=nope", "nope"), ("701", "701"), ("0", "0"), ("5%", "5%"), ("<b>", "<b>")]:
            self.browser.follow(f"location.hash = '{fragment}'")
            self.assertEqual(self.text("#query-description"), f"This report has no query “{name}”.")
            self.assertIn("No such query", self.browser.evaluate("document.title"))
            self.assertEqual(self.browser.texts(".hit, [aria-current]"), [])
        self.browser.follow("location.hash = 'id=q7'")
        self.assertEqual(self.column("title b"), ["s"])

    def test_finding_matches_words_in_any_order(self):
        self.open()
        self.browser.type("#query-filter", "PROTEIN  q65 heat")
        self.assertEqual(self.browser.texts("nav b"), ["q65", *(f"q{i}" for i in range(650, 660))])
        self.browser.type("#query-filter", "cold shock")
        self.assertEqual(self.text("#query-count"), "No query has these words")

    def press(self, *keys):
        for key in keys:
            self.browser.press(key)

    def test_the_first_tab_offers_to_skip_the_list(self):
        self.open("#id=q400")
        self.press("Tab", "Enter", "Tab")
        self.assertEqual(self.browser.each("main :focus", "node.name"), ["text"])
        self.assertEqual(self.text("#query-id"), "q400")

    def test_the_list_is_one_tab_stop_with_arrow_keys(self):
        self.open()
        self.browser.click("#query-filter")
        self.press("Tab", "ArrowDown", "ArrowDown", "ArrowUp")
        self.assertEqual(self.text(":focus b"), "1")
        self.press("Tab", "Enter")  # "Show more queries"
        self.assertEqual(self.text(":focus b"), "q501")
        self.press("End", "Enter")
        self.browser.wait_until("document.title.startsWith('q700')")
        self.press("Tab")
        self.assertEqual(self.browser.each("main :focus", "node.name"), ["text"])

    def test_more_alignments_take_the_focus(self):
        self.browser.open(self.primer_page())
        self.choose_rows("subject")
        self.click_each_row()
        for headings_before in (100, 200):
            self.browser.first(".alignments .more", "node.focus()")
            self.press("Enter")
            is_focused = self.browser.each(".alignments p", "node == document.activeElement")
            self.assertEqual(is_focused.index(True), headings_before)
