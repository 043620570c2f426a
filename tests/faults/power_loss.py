"""A model of a file system that forgets whatever was not synced.

A file's bytes last once the file is synced, and a name once its folder is. The model watches the
real calls, and can write out what a power cut at that moment might leave.
"""

import os

WATCHED = ("write", "fsync", "link", "replace", "rename", "mkdir", "unlink")


class Disk:
    def __init__(self, root):
        self.root = root
        self.synced = {}
        self._pinned = {}
        self._real = {name: getattr(os, name) for name in WATCHED}
        self.moments = []
        for path in (root, *root.rglob("*")):
            self._sync(path)

    def _inode(self, path):
        """Keeps it open, so that its number isn't used again."""
        inode = path.stat().st_ino
        if inode not in self._pinned:
            self._pinned[inode] = os.open(path, os.O_RDONLY)
        return inode

    def _now(self, path):
        if path.is_dir():
            return {child.name: (self._inode(child), child.is_dir()) for child in path.iterdir()}
        return path.read_bytes()

    def _sync(self, path):
        self.synced[self._inode(path)] = self._now(path)

    def watch(self, monkeypatch):
        for name in WATCHED:
            monkeypatch.setattr(os, name, lambda *a, _name=name, **k: self._call(_name, *a, **k))

    def _call(self, name, *arguments, **named):
        result = self._real[name](*arguments, **named)
        paths = [self.root, *self.root.rglob("*")]
        if name == "fsync":
            inode = os.fstat(arguments[0]).st_ino
            self._sync(next(path for path in paths if path.stat().st_ino == inode))
        folders = {self._inode(path): self._now(path) for path in paths if path.is_dir()}
        self.moments.append((dict(self.synced), folders))
        return result

    def write_out(self, moment, target, lucky):
        """`lucky(name)` says whether a folder's unsynced names happened to reach the disk."""
        synced, folders = moment

        def build(inode, path):
            path.mkdir()
            names = folders.get(inode, {}) if lucky(path.name) else synced.get(inode, {})
            for name, (child, is_folder) in names.items():
                if is_folder:
                    build(child, path / name)
                else:
                    (path / name).write_bytes(synced.get(child, b""))

        build(self.root.stat().st_ino, target)

    def close(self):
        for descriptor in self._pinned.values():
            os.close(descriptor)
