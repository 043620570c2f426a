"""A model of a file system that forgets whatever was not synced.

A file's bytes last once the file is synced, and a name once its folder is. The model watches the
real calls, and can write out what a power cut at that moment might leave.
"""

import os
from functools import partial
from typing import NamedTuple

_WATCHED_CALLS = ("write", "fsync", "link", "replace", "rename", "mkdir", "unlink")


class _FolderEntry(NamedTuple):
    inode: int
    is_folder: bool


class _Moment(NamedTuple):
    """The disk after one call. Both parts are keyed by inode."""

    # The bytes of each file and the entries of each folder, as they were last synced.
    synced: dict
    # The entries of each folder as the program sees them, synced or not.
    visible: dict


class Disk:
    """Models the disk under one folder. What is there at the start counts as synced."""

    def __init__(self, root):
        self.moments = []
        self._root = root
        self._synced = {}
        self._open_descriptors = {}
        for path in self._all_paths():
            self._sync(path)

    def watch(self, monkeypatch):
        """Adds to `moments` after each call that changes a file, while the patch lasts."""
        for name in _WATCHED_CALLS:
            monkeypatch.setattr(os, name, partial(self._call_and_record, name, getattr(os, name)))

    def write_out(self, moment, target, lucky_folders):
        """Makes `target` what a power cut at that moment would have left of the root folder.

        In the folders that `lucky_folders` names, unsynced entries happened to reach the disk.
        """

        def write_folder(inode, path):
            path.mkdir()
            surviving = moment.visible if path.name in lucky_folders else moment.synced
            for name, entry in surviving.get(inode, {}).items():
                if entry.is_folder:
                    write_folder(entry.inode, path / name)
                else:
                    (path / name).write_bytes(moment.synced.get(entry.inode, b""))

        write_folder(self._root.stat().st_ino, target)

    def close(self):
        for descriptor in self._open_descriptors.values():
            os.close(descriptor)

    def _call_and_record(self, name, real_function, *arguments, **keywords):
        """Makes a real call, and then records the moment after it."""
        result = real_function(*arguments, **keywords)
        paths = self._all_paths()
        if name == "fsync":
            inode = os.fstat(arguments[0]).st_ino
            self._sync(next(path for path in paths if path.stat().st_ino == inode))
        visible = {self._inode(path): self._entries(path) for path in paths if path.is_dir()}
        self.moments.append(_Moment(dict(self._synced), visible))
        return result

    def _all_paths(self):
        return [self._root, *self._root.rglob("*")]

    def _sync(self, path):
        """Notes that a file's bytes, or a folder's entries, are safe as they are."""
        content = self._entries(path) if path.is_dir() else path.read_bytes()
        self._synced[self._inode(path)] = content

    def _entries(self, folder):
        return {
            child.name: _FolderEntry(self._inode(child), child.is_dir())
            for child in folder.iterdir()
        }

    def _inode(self, path):
        """Returns a file's inode, and keeps the file open so that the number is not used again."""
        inode = path.stat().st_ino
        if inode not in self._open_descriptors:
            self._open_descriptors[inode] = os.open(path, os.O_RDONLY)
        return inode
