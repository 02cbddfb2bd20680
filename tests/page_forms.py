"""A page's forms, filled in and sent as a browser without scripts would."""

from html.parser import HTMLParser
from urllib.parse import urljoin


class Form:
    def __init__(self, client, action):
        self.client, self.action, self.fields, self.buttons = client, action, {}, {}

    def send(self, button, typed=(), **options):
        """`typed` replaces the fields' values, and None unticks a box."""
        fields = self.fields | dict(typed) | self.buttons[button]
        for value in fields.values():
            if hasattr(value, "seek"):
                value.seek(0)
        sent = {
            name: value.replace("\n", "\r\n") if isinstance(value, str) else value
            for name, value in fields.items()
            if value is not None
        }
        return self.client.post(self.action, sent, **options)


def form_on(client, page, button):
    """The form that has this button, on a page given by its address or as a reply."""
    reply = client.get(page, follow=True) if isinstance(page, str) else page
    assert reply.status_code == 200, page
    query = reply.request["QUERY_STRING"]
    parser = _Parser(client, reply.request["PATH_INFO"] + (query and f"?{query}"))
    parser.feed(reply.content.decode())
    found = [form for form in parser.forms if button in form.buttons]
    assert found, (button, [list(form.buttons) for form in parser.forms])
    return found[0]


class _Parser(HTMLParser):
    def __init__(self, client, address):
        super().__init__()
        self.client, self.address, self.forms = client, address, []
        self.form = self.element = self.text = None

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        if tag == "form" and own.get("method") == "post":
            self.form = Form(self.client, urljoin(self.address, own.get("action", "")))
            self.forms.append(self.form)
        elif self.form and tag in ("select", "textarea", "button"):
            self.element, self.text = own, ""
        elif self.form and tag == "option" and self.element:
            if "selected" in own or self.element["name"] not in self.form.fields:
                self.form.fields[self.element["name"]] = own.get("value")
        elif self.form and tag == "input" and "name" in own:
            self._take_input(own)

    def _take_input(self, own):
        fields, name = self.form.fields, own["name"]
        if own.get("type") in ("checkbox", "radio", "file") and "checked" not in own:
            return
        value = own.get("value", "on" if own.get("type") == "checkbox" else "") or ""
        if name in fields:
            value = [*(fields[name] if isinstance(fields[name], list) else [fields[name]]), value]
        fields[name] = value

    def handle_data(self, data):
        if self.text is not None:
            self.text += data

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None
        elif self.form and tag == "textarea":
            self.form.fields[self.element["name"]] = self.text.replace("\r\n", "\n").removeprefix("\n")
        elif self.form and tag == "button":
            name = self.element.get("name")
            sends = {name: self.element.get("value") or ""} if name else {}
            self.form.buttons.setdefault(" ".join(self.text.split()), sends)
        if tag in ("select", "button"):
            self.element = None
