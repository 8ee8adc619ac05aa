"""A report's kernel: started early, so that it imports while the driver loads the study."""

import os
from pathlib import Path
from tempfile import mkstemp

from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager
from jupyter_client.manager import KernelManager
from traitlets import default

DRAFT = "RIPPLEKB_DRAFT"  # the variable that names the report's private folder
STUDY = "study.pickle"  # the parsed study, in that folder
_LONGEST_SOCKET_PATH = 90
_ENVIRONMENT = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",  # Agg would drop a user's figures
    "TQDM_DISABLE": "1",
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",
    # The notebooks run side by side and fill the cores themselves.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
_ARGUMENTS = [
    "--HistoryManager.enabled=False",
    # Collecting garbage at Python's usual pace takes a tenth of a report's time.
    "--IPKernelApp.exec_lines=__import__('gc').set_threshold(50_000)",
    "--IPKernelApp.exec_lines=__import__('ripplekb_analysis.reporting.session')",
]


class ThisPythonOnly(KernelSpecManager):
    """Ignores registered kernels, since one named ``python3`` may be another Python."""

    @default("kernel_dirs")
    def _no_folders(self) -> list[str]:
        return []


class Kernel:
    """A kernel of this Python. One thread uses it, and another may ``kill`` it."""

    def __init__(self, scratch: Path) -> None:
        self.killed = False
        self._scratch = scratch
        self.start()

    def start(self) -> None:
        """Launch a fresh process, without waiting for it."""
        self.manager = KernelManager(
            kernel_name=NATIVE_KERNEL_NAME,
            kernel_spec_manager=ThisPythonOnly(),
            client_class="jupyter_client.asynchronous.AsyncKernelClient",
        )
        handle, name = mkstemp(dir=self._scratch)
        self.log = Path(name)
        if os.name == "posix" and len(os.fsencode(name)) <= _LONGEST_SOCKET_PATH:
            self.manager.transport, self.manager.ip = "ipc", name
        variables = {**os.environ, **_ENVIRONMENT, DRAFT: str(self._scratch)}
        with os.fdopen(handle, "wb") as log:
            self.manager.start_kernel(
                extra_arguments=_ARGUMENTS, env=variables, stdout=log, stderr=log
            )

    def kill(self) -> None:
        """Make whatever runs here end soon."""
        self.killed = True
        if process := getattr(self.manager.provisioner, "process", None):
            process.kill()

    def close(self) -> None:
        """End the process and release its sockets."""
        if self.manager.has_kernel:
            self.manager.shutdown_kernel(now=True)
