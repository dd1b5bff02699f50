"""The language of the server's own pages: a guess from the request, which the page corrects."""

from tornado.web import HTTPError, RequestHandler

from lightsout.i18n import LANGUAGES, best_language
from lightsout.ui.hosts.page_texts import words_script

ROUTE = r"words/(\w+)\.js"


def language_of(visit: RequestHandler) -> str:
    """Browsers list their languages with the most wanted first."""
    asked = visit.request.query_arguments.get("lang", [b""])[0].decode(errors="replace")
    accepted = visit.request.headers.get("Accept-Language", "").split(",")
    return best_language([asked, *(entry.partition(";")[0] for entry in accepted)])


def words_files(base_url: str) -> dict[str, str]:
    return {code: f"{base_url}words/{code}.js" for code in LANGUAGES}


class WordsHandler(RequestHandler):
    def get(self, code: str) -> None:
        if code not in LANGUAGES:
            raise HTTPError(404)
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.set_header("Cache-Control", "no-cache")
        self.write(words_script(code))

    head = get
