"""A visitor who speaks the browser's protocol on loopback. Its times are the server's, without any drawing."""

import asyncio
import http.client
import json
import socket
import time
from contextlib import closing
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from uuid import uuid4

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from pfnviz.lessons.tour import HOME

_PATIENCE_SECONDS = 45  # a gesture that has no answer by then ends the benchmark with an error


def browser(port: int) -> connect:
    """Return a connection to the server on this machine's `port`, as a browser would open it."""
    link = socket.create_connection(("127.0.0.1", port))
    url = f"ws://localhost:{port}/_stcore/stream"
    return connect(url, sock=link, subprotocols=[Subprotocol("streamlit")], max_size=None, ping_interval=None)


@dataclass
class Visitor:
    """One browser tab. The fields after `connection` describe the page that it has open."""

    connection: ClientConnection
    page: str = ""
    page_hash: str = ""  # which the server tells, and which a browser sends back until it follows a link
    query: str = ""
    has_figure: bool = False
    new_figure_at: float | None = None  # when the first figure came that was computed for it, on the monotonic clock
    errors: list[str] = field(default_factory=list)  # on all pages so far
    timers: dict[str, float] = field(default_factory=dict)  # the seconds between redraws, for each live fragment
    view: tuple[str, str] = ("", "")  # the id of the last view of the browser component, and that of its fragment
    gestures: int = 0
    session: str = ""  # the id under which the server knows this tab
    uploader: str = ""  # the id of the last widget that takes a file

    async def open(self, page: str, query: str = "") -> None:
        """Follow a link, and wait until the page has run to its end."""
        self.page = "" if page == HOME.address else page
        self.page_hash = ""
        self.query = query
        self.has_figure = False
        self.new_figure_at = None
        await self._ask(self._request())

    async def watch(self, until: float) -> None:
        """Stay on the page until that time. While work comes in, ask for redraws as a browser's timer does."""
        while self.timers and time.monotonic() + min(self.timers.values()) < until:
            await self.redraw()
        await asyncio.sleep(max(0.0, until - time.monotonic()))

    async def redraw(self) -> None:
        """Wait for the next tick of the page's timers, and answer it."""
        await asyncio.sleep(min(self.timers.values()))
        for fragment in list(self.timers):
            if fragment in self.timers:  # the one before may have made the whole page run
                request = self._request()
                request.rerun_script.fragment_id = fragment
                request.rerun_script.is_auto_rerun = True
                await self._ask(request)

    async def gesture(self, gesture: dict[str, object]) -> None:
        """Send a gesture to the page's last view, and wait for the answer."""
        self.gestures += 1
        view_id, fragment = self.view
        request = self._request()
        request.rerun_script.fragment_id = fragment
        state = request.rerun_script.widget_states.widgets.add(id=view_id)
        state.json_value = json.dumps({"message": {"id": str(self.gestures), "gestures": [gesture]}})
        boards = await self._ask(request)
        while not any(board["heard"] == str(self.gestures) for board in boards):  # it has made the whole page run
            boards = await asyncio.wait_for(self._hear(), _PATIENCE_SECONDS)

    async def upload(self, content: bytes) -> None:
        """Put a file into the open page's uploader, and wait until the page has run to its end."""
        file_id = uuid4().hex
        await asyncio.to_thread(self._send_file, file_id, content)
        request = self._request()
        state = request.rerun_script.widget_states.widgets.add(id=self.uploader)
        state.file_uploader_state_value.uploaded_file_info.add(file_id=file_id, name="table", size=len(content))
        await self._ask(request)

    def _send_file(self, file_id: str, content: bytes) -> None:
        """A browser sends it beside the socket, as a form, with a token that the server has set as a cookie."""
        with closing(http.client.HTTPConnection(*self.connection.remote_address[:2])) as link:
            link.request("GET", "/_stcore/health")
            health = link.getresponse()
            health.read()
            token = SimpleCookie(health.headers["Set-Cookie"])["_streamlit_xsrf"].value
            boundary = uuid4().hex
            opening = f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="table"\r\n\r\n'
            form = opening.encode() + content + f"\r\n--{boundary}--\r\n".encode()
            headers = {
                "Content-Type": f"multipart/form-data; boundary={boundary}",
                "Cookie": f"_streamlit_xsrf={token}",
                "X-Xsrftoken": token,
            }
            link.request("PUT", f"/_stcore/upload_file/{self.session}/{file_id}", form, headers)
            status = link.getresponse().status
        if status != http.client.NO_CONTENT:
            raise RuntimeError(f"The server answered the upload with the status {status}.")

    def _request(self) -> BackMsg:
        request = BackMsg()
        request.rerun_script.page_name = self.page
        request.rerun_script.page_script_hash = self.page_hash
        request.rerun_script.query_string = self.query
        return request

    async def _ask(self, request: BackMsg) -> list[dict[str, object]]:
        """Send the request and take in the answer. Return what its boards were sent."""
        await self.connection.send(request.SerializeToString())
        return await self._hear()

    async def _hear(self) -> list[dict[str, object]]:
        """Take in the messages of one run."""
        boards = []
        timers: dict[str, float] = {}
        is_old = False  # the next figure's badge says that it was stored, or is that of an earlier setting
        while True:
            message = ForwardMsg.FromString(await self.connection.recv(decode=False))
            element = message.delta.new_element
            if message.HasField("auto_rerun"):
                timers[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            elif message.HasField("new_session"):
                self.session = message.new_session.initialize.session_id
            elif element.HasField("file_uploader"):
                self.uploader = element.file_uploader.id
            elif message.HasField("navigation"):
                self.page_hash = message.navigation.page_script_hash
            elif message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            elif element.HasField("exception") or (element.HasField("alert") and element.alert.format == Alert.ERROR):
                self.errors.append(f"{self.page}: {element.alert.body or element.exception.message}")
            elif "gray-badge" in element.markdown.body:
                is_old = "[stored]" in element.markdown.body or "[outdated]" in element.markdown.body
            elif element.HasField("bidi_component"):
                self.has_figure = True
                if not is_old:
                    self.new_figure_at = self.new_figure_at or time.monotonic()
                self.view = (element.bidi_component.id, message.delta.fragment_id)
                if self.page == "playground":
                    boards.append(json.loads(element.bidi_component.json))
            elif message.HasField("script_finished"):
                if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:  # the whole page has run
                    self.timers = timers
                if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return boards
                timers = {}
