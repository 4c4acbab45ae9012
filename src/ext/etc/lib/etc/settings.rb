# frozen_string_literal: true

# Node has no sysconf, confstr or pathconf, so their values come from the `getconf` program.
module Etc
  # By the prefix of the constants: the names that getconf knows, and their numbers on Linux.
  SETTINGS = Ractor.make_shareable({
    SC: {
      ARG_MAX: 0, CHILD_MAX: 1, CLK_TCK: 2, NGROUPS_MAX: 3, OPEN_MAX: 4, STREAM_MAX: 5, TZNAME_MAX: 6,
      AIO_LISTIO_MAX: 23, AIO_MAX: 24, DELAYTIMER_MAX: 26, MQ_OPEN_MAX: 27, MQ_PRIO_MAX: 28, _POSIX_VERSION: 29,
      PAGESIZE: 30, PAGE_SIZE: 30, RTSIG_MAX: 31, SEM_NSEMS_MAX: 32, SEM_VALUE_MAX: 33, SIGQUEUE_MAX: 34,
      TIMER_MAX: 35, LINE_MAX: 43, RE_DUP_MAX: 44, IOV_MAX: 60, LOGIN_NAME_MAX: 71, TTY_NAME_MAX: 72,
      _NPROCESSORS_CONF: 83, _NPROCESSORS_ONLN: 84, _PHYS_PAGES: 85, _AVPHYS_PAGES: 86, ATEXIT_MAX: 87,
      SYMLOOP_MAX: 173, HOST_NAME_MAX: 180
    },
    CS: { PATH: 0, GNU_LIBC_VERSION: 2, GNU_LIBPTHREAD_VERSION: 3 },
    PC: {
      LINK_MAX: 0, MAX_CANON: 1, MAX_INPUT: 2, NAME_MAX: 3, PATH_MAX: 4, PIPE_BUF: 5, _POSIX_CHOWN_RESTRICTED: 6,
      _POSIX_NO_TRUNC: 7, _POSIX_VDISABLE: 8, FILESIZEBITS: 13, SYMLINK_MAX: 19
    }
  })
  private_constant :SETTINGS

  SETTINGS.each do |prefix, numbers|
    numbers.each { |name, number| const_set("#{prefix}_#{name.to_s.delete_prefix("_POSIX").delete_prefix("_")}", number) }
  end

  class << self
    def sysconf(name) = limit(:SC, name, "sysconf")

    def confstr(name) = read_setting(:CS, name, "confstr")

    private :setting

    private

    def limit(...) = Integer(read_setting(...), exception: false)&.then { it unless it == -1 }

    def read_setting(prefix, given, call, *descriptor)
      name = SETTINGS[prefix].key(number(given))
      (name && setting(name, *descriptor)) or raise Errno::EINVAL, call
    end
  end
end

class IO
  def pathconf(name) = Etc.__send__(:limit, :PC, name, "fpathconf", fileno)
end
