"""The local Redis server. It only carries messages, so it saves nothing."""

import socket
from pathlib import Path

from floodloss.stack import folders
from floodloss.stack.process import Process
from floodloss.stack.programs import program

PROCESS = Process("broker")


def _socket() -> Path:
    return folders.sockets("broker") / "redis.sock"


def url() -> str:
    return f"redis+socket://{_socket()}"


def answers() -> bool:
    folders.make_sockets("broker")
    with socket.socket(socket.AF_UNIX) as client:
        return client.connect_ex(str(_socket())) == 0


def start() -> None:
    command = [program("redis-server"), "--port", "0", "--unixsocket", str(_socket()), "--save", ""]
    PROCESS.start(command, answers, cwd=folders.make_sockets("broker"), env={"LC_ALL": "C"})
