"""The processes of one run, and the load balancer in front of them. All listen on loopback."""

import http.client
import json
import socket
import socketserver
import subprocess
import threading


def fetch(port, method, path, headers=None, body=None):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request(method, path, body, headers or {})
    text = connection.getresponse().read().decode()
    connection.close()
    return text


def port_in(line):
    return int(line.rsplit(":", 1)[1])


class Process:
    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()


class Provider(Process):
    def __init__(self, program):
        self.process = subprocess.Popen([program], stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().strip()
        self.port = port_in(self.url)

    def account(self, key):
        return json.loads(fetch(self.port, "GET", "/account", {"x-api-key": key}))


class Valkey(Process):
    def __init__(self, program):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert any("Ready to accept" in line for line in self.process.stdout), "Valkey did not start"

    def ask(self, command):
        with socket.create_connection(("127.0.0.1", self.port)) as connection:
            connection.sendall(f"{command}\r\nQUIT\r\n".encode())
            return connection.makefile(newline="").read()

    def contents(self):
        keys = [line for line in self.ask("KEYS *").split() if line.startswith("accp:")]
        return {key: self.ask(f"GET {key}") for key in keys}


class Gateway(Process):
    def __init__(self, accp, options, variables=None):
        self.variables = variables or {}
        self.command = [accp, "serve", "--listen", "127.0.0.1:0", "--log", "warn", *options]
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, stderr=subprocess.PIPE, text=True, env=self.variables)
        self.port = port_in(self.process.stderr.readline())

    def metric(self, name):
        lines = fetch(self.port, "GET", "/metrics").splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"accp_gateway_{name} "))


class Balancer(socketserver.ThreadingTCPServer):
    """Gives each request to the next gateway that is alive, after `on_request` has seen it."""

    daemon_threads = True

    def __init__(self, gateways, on_request, tls=None):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.gateways = gateways
        self.on_request = on_request
        self.count = 0
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_address[1]}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Forwarder(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        balancer = self.server
        first_line = self.rfile.readline().decode()
        if not first_line:
            return
        headers = http.client.parse_headers(self.rfile)
        body = self.rfile.read(int(headers["content-length"]))
        balancer.count += 1
        balancer.on_request(balancer.count, first_line.split()[1], body)

        alive = [gateway for gateway in balancer.gateways if gateway.process.poll() is None]
        lines = [f"{name}: {value}\r\n" for name, value in headers.items() if name.lower() != "connection"]
        with socket.create_connection(("127.0.0.1", alive[balancer.count % len(alive)].port)) as onward:
            onward.sendall(f"{first_line}{''.join(lines)}connection: close\r\n\r\n".encode() + body)
            # A gateway closes when it has replied. The mock waits for this side to end.
            if isinstance(balancer.gateways[0], Provider):
                onward.shutdown(socket.SHUT_WR)
            while chunk := onward.recv(65536):
                self.wfile.write(chunk)
