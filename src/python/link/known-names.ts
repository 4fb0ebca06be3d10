/** Names that Python itself defines, in any version still met in the wild. */

import { words } from "../../contract/collections.js";

export const STANDARD_MODULES = words(`
  BaseHTTPServer ConfigParser Queue SimpleHTTPServer SocketServer StringIO __builtin__ __future__ _thread abc aifc
  annotationlib argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii binhex bisect
  builtins bz2 cPickle cProfile cStringIO calendar cgi cgitb chunk cmath cmd code codecs codeop collections
  colorsys compileall compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes
  curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno
  faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext
  glob graphlib grp gzip hashlib heapq hmac html http httplib idlelib imaplib imghdr imp importlib inspect io
  ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes
  mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator
  optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath
  pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib
  resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr
  socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep
  struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap
  threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types
  typing unicodedata unittest urllib urllib2 urlparse uu uuid venv warnings wave weakref webbrowser winreg
  winsound wsgiref xdrlib xml xmlrpc xmlrpclib zipapp zipfile zipimport zlib zoneinfo
`);

/** Modules that are built in, or loaded before any of a program's code, so that no file can stand in their place. */
export const PRELOADED_MODULES = words(`
  _thread abc atexit builtins codecs encodings errno faulthandler gc genericpath io itertools marshal nt ntpath os
  posix posixpath pwd site stat sys time zipimport
`);

export const BUILTINS = words(`
  ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError
  BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError
  ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception
  ExceptionGroup False FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError
  ImportError ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError
  KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError None NotADirectoryError NotImplemented
  NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError
  PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning
  StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError True
  TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError
  UnicodeWarning UserWarning ValueError Warning WindowsError ZeroDivisionError __builtins__ __debug__ __doc__
  __file__ __import__ __name__ __package__ __path__ __spec__ abs aiter all anext any ascii basestring bin bool
  breakpoint bytearray bytes callable chr classmethod cmp compile complex copyright credits delattr dict dir
  divmod enumerate eval exec execfile exit filter float format frozenset getattr globals hasattr hash help hex id
  input int isinstance issubclass iter len license list locals long map max memoryview min next object oct open
  ord pow print property quit range raw_input reload repr reversed round set setattr slice sorted staticmethod str
  sum super tuple type unichr unicode vars xrange zip
`);

/** The methods of strings, numbers and the built-in containers. */
export const BUILTIN_METHODS = words(`
  add append appendleft as_integer_ratio bit_count bit_length capitalize casefold center clear conjugate copy
  count decode denominator difference difference_update discard encode endswith expandtabs extend extendleft find
  format format_map from_bytes fromhex fromkeys get has_key hex imag index insert intersection intersection_update
  is_integer isalnum isalpha isascii isdecimal isdigit isdisjoint isidentifier islower isnumeric isprintable
  isspace issubset issuperset istitle isupper items iteritems iterkeys itervalues join keys ljust lower lstrip
  maketrans most_common move_to_end numerator partition pop popitem popleft real remove removeprefix removesuffix
  replace reverse rfind rindex rjust rpartition rsplit rstrip setdefault sort split splitlines startswith strip
  swapcase symmetric_difference symmetric_difference_update title to_bytes translate union update upper values
  zfill
`);

/** These look at a function and never call it. */
export const INSPECTORS =
  /^(builtins\.(isinstance|issubclass|hasattr|getattr|setattr|callable|id|repr|str|type|print|super)|inspect\.\w+|functools\.(wraps|update_wrapper))$/;

export function isBuiltin(foreignName: string): boolean {
  return foreignName.startsWith("builtins.");
}
