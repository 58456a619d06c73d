"""The installer and the unit under real systemd, in a container that shares this machine's network."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.rigs.mosquitto import Mosquitto
from tests.rigs.processes import ROOT
from tests.rigs.videos import DOOR

pytestmark = [pytest.mark.rig, pytest.mark.skipif(os.geteuid() != 0, reason="a container needs root")]

PASSWORD = "s3cret@ :/#%?$!"
PROBE = """[Unit]
Requires=basic.target dbus.service
After=basic.target
SuccessAction=poweroff
FailureAction=poweroff
[Service]
Type=oneshot
Environment=PIP_CERT=/probe/ca-certificates.crt
ExecStart=/bin/sh /source/tests/system/life_of_an_install.sh
StandardOutput=file:/probe/log
"""


@contextmanager
def own_cgroup():
    """systemd wants a control group to itself. This gives the file by which a process joins a new child of ours."""
    ours = dict(line.split(":", 2)[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
    parent = f"systemd{ours['name=systemd']}" if "name=systemd" in ours else ours[""]
    (group := Path(f"/sys/fs/cgroup/{parent}/edge-tracker-test-{os.getpid()}")).mkdir()
    try:
        yield group / "cgroup.procs"
    finally:
        for folder, _, _ in os.walk(group, topdown=False):
            Path(folder).rmdir()


@pytest.mark.parametrize("release", ["bookworm", "trixie"])
def test_install_run_hang_upgrade_and_uninstall(tmp_path, release):
    root, probe = tmp_path / "root", tmp_path / "probe"
    packages = "--include=systemd,dbus,procps,python3-bottleneck,mosquitto-clients"
    subprocess.run(["mmdebstrap", "--quiet", "--variant=apt", packages, release, root], check=True)
    (root / "etc/systemd/system/probe.service").write_text(PROBE)
    shutil.copy("/etc/hosts", root / "etc")
    probe.mkdir()
    shutil.copy("/etc/ssl/certs/ca-certificates.crt", probe)
    with Mosquitto(tmp_path / "broker", login=("ann", PASSWORD), tls=True) as broker, own_cgroup() as members:
        shutil.copy(broker.certificate, root / "etc/broker.pem")
        mqtt = f'host = "127.0.0.1"\nport = {broker.guarded_port}\nusername = "ann"\nca_file = "/etc/broker.pem"\n'
        (probe / "config.toml").write_text(f'name = "hall"\n[camera]\nsource = "picamera"\n[mqtt]\n{mqtt}{DOOR}')
        (probe / "password").write_text(PASSWORD + "\n")
        (probe / "port").write_text(str(broker.port))
        # As shipped, the first config would publish to a real broker on this machine.
        template, host = (ROOT / "systemd/config.toml").read_text(), 'host = "localhost"\n'
        assert host in template
        (first := tmp_path / "first.toml").write_text(template.replace(host, f"{host}port = {broker.port}\n"))
        options = "--register=no --keep-unit --link-journal=no --console=pipe --resolv-conf=copy-host --boot"
        mounts = f"--bind-ro={ROOT}:/source", f"--bind-ro={first}:/source/systemd/config.toml", f"--bind={probe}:/probe"
        boot = "systemd-nspawn", "-D", root, *options.split(), *mounts, "systemd.unit=probe.service"
        subprocess.run(["sh", "-c", 'echo $$ >"$0" && exec "$@"', members, *boot], stdin=subprocess.DEVNULL, check=True)
    shutil.rmtree(root)
    assert (probe / "passed").exists(), (probe / "log").read_text()[-6000:]
