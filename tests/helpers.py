from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from bs4 import BeautifulSoup
from django.db import connections


def soup(response):
    return BeautifulSoup(response.content, "html.parser")


def words(response):
    """A page's text, with its spacing evened out."""
    return " ".join(soup(response).get_text(" ").split())


def texts(page, selector):
    """The text of each element of a parsed page that the selector picks."""
    return [" ".join(element.text.split()) for element in page.select(selector)]


def at_once(*jobs):
    """Runs the jobs together in threads. Returns each one's result, or its exception."""
    barrier = Barrier(len(jobs))

    def run(job):
        barrier.wait()
        try:
            return job()
        except Exception as error:
            return error
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))
