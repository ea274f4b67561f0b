from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.languages.sysy.compilers import RISCV_TOOLS, student
from tests.toolchains import need

PROGRAM = "int main() {\n  putint(1);\n  putch(10);\n  putint(-7 % 2);\n  return 0;\n}\n"


def test_a_case_shows_the_first_wrong_output_with_its_line_and_the_assembly(page, tmp_path):
    need(*RISCV_TOOLS)
    (tmp_path / "remainder.sy").write_text(PROGRAM)
    form = {"language": "sysy", "preset": "riscv", "source": "corpus", "corpus": tmp_path}
    setup = {"setup_compiler": student(tmp_path), "setup_compiler_flags": "fold-remainder"}
    page.goto("/campaigns/new/?" + urlencode(form | setup))
    page.get_by_role("button", name="Start the campaign").click()
    page.get_by_role("link", name="remainder.sy").click()

    wrong = page.locator("section", has=page.get_by_role("heading", name="First wrong output")).last
    expect(wrong.locator(".column").first).to_contain_text("-1")
    expect(wrong.locator(".column").last).not_to_contain_text("-1")
    wrong.get_by_role("link", name="line 4").click()
    expect(page.locator(":target")).to_contain_text("putint(-7 % 2)")
    assembly = page.locator(".steps .code").first
    assembly.scroll_into_view_if_needed()
    expect(assembly).to_contain_text("putint")
    colours = assembly.locator("span").evaluate_all("all => all.map(each => getComputedStyle(each).color)")
    assert len(set(colours)) >= 3
