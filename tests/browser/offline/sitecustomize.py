"""Takes a Python process and its workers off the network, and records what they tried."""

import os
import sys


def refuse_outside(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in ("127.0.0.1", "::1", "localhost", None):
        with open(os.environ["OUTSIDE_LOG"], "a") as log:
            print(event, host, file=log)
        raise OSError("This server is offline.")


sys.addaudithook(refuse_outside)
