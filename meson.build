project(
  'kibitz', 'c',
  meson_version: '>=1.3',
  default_options: ['buildtype=release', 'b_ndebug=if-release'],
)
py = import('python').find_installation(pure: false)
cc = meson.get_compiler('c')
checked = get_option('b_sanitize') not in ['none', '']

# Cython runs through Python, because meson's own support needs `cython` on PATH at each rebuild.
# Kernels are implicitly `noexcept`, which saves a decorator on each and earns a warning on each;
# the level keeps those warnings from burying an error.
cython = [
  meson.is_cross_build() ? find_program('python3', native: true) : py,
  '-c', 'from Cython.Compiler import Errors, Main; Errors.LEVEL = 3; Main.main(True)',
  '-3', '-I', meson.project_source_root() / 'src',
  '-X', 'cdivision=True,wraparound=False,initializedcheck=False,auto_pickle=False',
  '-X', 'infer_types=True,legacy_implicit_noexcept=True',
  '-X', 'boundscheck=' + (checked ? 'True' : 'False'),
]

# `v1` uses what every processor of a family has, which on 64-bit ARM includes NEON.
levels = {'v1': []}
if host_machine.cpu_family() == 'x86_64'
  if cc.get_argument_syntax() == 'msvc'
    levels += {'v3': ['/arch:AVX2'], 'v4': ['/arch:AVX512']}
  elif cc.has_argument('-march=x86-64-v4')
    levels += {'v3': ['-march=x86-64-v3'], 'v4': ['-march=x86-64-v4', '-mprefer-vector-width=512']}
  endif
endif
if get_option('levels') != 'all' and levels.keys().length() > 1
  probe = cc.run(
    '#include "cpu.h"\nint main(void) { return cpu_level(); }',
    include_directories: include_directories('src/kibitz/core/native'),
  )
  runnable = {}
  foreach level, flags : levels
    if level.substring(1).to_int() <= probe.returncode()
      runnable = (get_option('levels') == 'runnable' ? runnable : {}) + {level: flags}
    endif
  endforeach
  levels = runnable
endif

# Scrabble's seeded games must be the same in every build, so its floats are rounded alike.
unfused = cc.get_supported_arguments('-ffp-contract=off')

# Cython's code for memoryviews is compiled once, and not again in every unit.
py.extension_module(
  '_cython',
  custom_target(output: '_cython.c', command: cython + ['--generate-shared', '@OUTPUT@']),
  subdir: 'kibitz/core/native',
  install: true,
)

# One unit for each engine. Word tables are bound by memory, so one build serves.
foreach package, builds : {'words': {'v1': []}, 'scrabble': levels, 'wordle': levels, 'go': levels}
  unit = custom_target(
    input: f'src/kibitz/@package@/kernels/unit.pyx',
    output: f'@package@_unit.c',
    depfile: f'@package@_unit.c.dep',
    command: cython + [
      '--depfile', '--shared', 'kibitz.core.native._cython',
      '--module-name', f'kibitz.@package@.kernels._@package@', '@INPUT@', '-o', '@OUTPUT@',
    ],
  )
  foreach level, flags : builds
    # The levels share one C file. Python finds a module by the name of its entry point alone.
    entry = f'-DPyInit__@package@=PyInit__@package@_@level@'
    py.extension_module(
      f'_@package@_@level@', unit,
      c_args: flags + [entry] + (package == 'scrabble' ? unfused : []),
      include_directories: 'src/kibitz/core/kernels',
      subdir: f'kibitz/@package@/kernels',
      install: true,
    )
  endforeach
endforeach

py.extension_module(
  '_cpu', 'src/kibitz/core/native/_cpu.c', subdir: 'kibitz/core/native', install: true,
)
install_subdir('src/kibitz', install_dir: py.get_install_dir())
