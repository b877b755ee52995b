"""Reads pages, and fills in their forms, as a browser would."""

from contextlib import contextmanager
from copy import deepcopy
from typing import NamedTuple
from urllib.parse import urlencode, urljoin

from bs4 import BeautifulSoup, SoupStrainer
from django.db import transaction
from django.urls import resolve

from tests.site.routes import routes

HTMX = {"HX-Request": "true"}
TOKENS = ("csrfmiddlewaretoken", "once")


class Form(NamedTuple):
    url: str
    method: str
    headers: dict
    data: dict  # each field's values, as the page suggests them or else made up
    options: dict  # what each list or group offers
    buttons: list  # each a dictionary of what pressing it adds

    def submissions(self):
        return [self.data | button for button in self.buttons or [{}]]

    def searches(self, words):
        """The URLs of a search or a filter, with each option and each word in turn."""
        tries = [(name, value) for name in self.data for value in self.options.get(name, words)]
        return [f"{self.url.split('?')[0]}?{urlencode([pair])}" for pair in tries]


def content_of(response):
    return b"".join(response.streaming_content) if response.streaming else response.content


def is_page(response):
    return response.status_code == 200 and "html" in response["Content-Type"]


def links_in(response):
    links = BeautifulSoup(response.content, "html.parser", parse_only=SoupStrainer("a", href=True))
    return [urljoin(response.request["PATH_INFO"], link["href"]) for link in links("a")]


def forms_in(response, *, as_shown=False):
    """Unless `as_shown`, whatever is still to be chosen gets its first option."""
    url = response.wsgi_request.get_full_path()
    page = BeautifulSoup(response.content, "html.parser", parse_only=SoupStrainer("form"))
    return [_form(form, url, as_shown) for form in page("form")]


def forms_shown(table, client):
    """One of each, by where it goes and what it sends."""
    urls = (url for route in routes() for url in route.urls(table.campaign, most=2))
    pages = filter(is_page, map(client.get, urls))
    return {
        (resolve(form.url.split("?")[0].split("#")[0]).view_name, form.method, *data): (form, data)
        for page in pages
        for form in forms_in(page)
        for data in form.submissions()
    }


def send(client, form, data):
    if form.method == "get":
        return client.get(form.url.split("?")[0], data)
    return client.post(form.url, data, headers=form.headers)


@contextmanager
def undone(client):
    """Whatever is sent inside leaves no trace, even signing out."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    client.cookies = cookies


def _form(form, page_url, as_shown):
    data, options = {}, {}
    for field in form.select("input[name], select[name], textarea[name]"):
        name = field["name"]
        if field.name == "select" or field.get("type") in ("checkbox", "radio"):
            options.setdefault(name, []).extend(field("option") or [field])
        elif name not in TOKENS and field.get("type") != "file":
            data.setdefault(name, []).append(_typed(field))
    data |= {name: _chosen(offered, as_shown) for name, offered in options.items()}
    return Form(
        url=urljoin(page_url, form.get("action", "")),
        method=form.get("method", "get").lower(),
        headers=HTMX if form.has_attr("hx-post") else {},
        data=data,
        options={name: [*map(_value, offered)] for name, offered in options.items()},
        buttons=[
            {button["name"]: [button.get("value", "")]} if button.has_attr("name") else {}
            for button in form.select("button:not([type=button], [type=reset], [disabled])")
        ],
    )


def _typed(field):
    if value := field.get("value") or field.text.strip():
        return value
    if not field.has_attr("required"):
        return ""
    numeric = field.get("inputmode") == "numeric" or field.get("type") == "number"
    return "3" if numeric else "2d6" if field["name"] == "notation" else "Some words"


def _chosen(offered, as_shown):
    values = [_value(option) for option in offered if {"selected", "checked"} & set(option.attrs)]
    if as_shown or any(values) or len(offered) == 1 or offered[0].get("type") == "radio":
        return values
    return [value for value in map(_value, offered) if value][:1]


def _value(option):
    return option.get("value", "on")
