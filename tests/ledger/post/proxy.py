"""Stands before Dovecot, and gives the faulty replies that providers are reported to give."""

import re
import socket
import socketserver
from contextlib import contextmanager, suppress
from threading import Thread

UNAVAILABLE = "NO [UNAVAILABLE] Server error - Please try again later"
_FETCH = re.compile(rb"(\S+) UID FETCH (\S+) (.*)", re.DOTALL)


class ImapProxy:
    """An IMAP server that passes all on to Dovecot, apart from what is to fail.

    `faults` has, by UID, a word of the FETCH commands that fail, and the reply to them.
    With the reply "OK", the mail is left out of an answer that is otherwise in order.
    """

    def __init__(self, dovecot):
        self._dovecot = dovecot
        self.mend()
        self.logins = 0

    def mend(self):
        self.faults = {}
        self.login_reply = None
        self.hides_uidvalidity = False

    def _answer_or_command(self, line):
        """Returns a reply to give in Dovecot's place, and a command for it. One is None."""
        tag, _, command = line.partition(b" ")
        if command.startswith(b"LOGIN"):
            self.logins += 1
            if self.login_reply:
                return b"%s %s\r\n" % (tag, self.login_reply.encode()), None
        if not (fetch := _FETCH.match(line)):
            return None, line
        uids = []
        for uid in fetch[2].split(b","):
            word, reply = self.faults.get(int(uid), ("no fault", ""))
            if word.encode() not in fetch[3]:
                uids.append(uid)
            elif reply != "OK":
                return b"%s %s\r\n" % (tag, reply.encode()), None
        if not uids:
            return b"%s OK Fetch completed\r\n" % tag, None
        return None, b"%s UID FETCH %s %s" % (tag, b",".join(uids), fetch[3])

    def _pass_replies(self, server, client):
        with suppress(OSError), server.makefile("rb") as replies:
            for line in replies:
                if not (self.hides_uidvalidity and b"[UIDVALIDITY" in line):
                    client.sendall(line)

    def _serve(self, client, *_):
        with socket.create_connection(("127.0.0.1", self._dovecot.plain)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            replies = Thread(target=self._pass_replies, args=(server, client))
            replies.start()
            with suppress(OSError), client.makefile("rb") as commands:
                for line in commands:
                    answer, command = self._answer_or_command(line)
                    (client if answer else server).sendall(answer or command)
            with suppress(OSError):
                server.shutdown(socket.SHUT_RDWR)
            replies.join()

    @contextmanager
    def running(self):
        with socketserver.ThreadingTCPServer(("127.0.0.1", 0), self._serve) as listener:
            self.settings = {"port": listener.server_address[1], "security": "none"}
            Thread(target=listener.serve_forever, args=(0.01,)).start()
            try:
                yield self
            finally:
                listener.shutdown()
