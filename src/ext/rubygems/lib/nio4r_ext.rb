# frozen_string_literal: true

# In place of nio4r's C extension: the same classes as that gem writes them in Ruby.
require "nio/monitor"
require "nio/selector"
require "nio/bytebuffer"

# The gem's own `select` drains its wake-up pipe by `stat.size`, which Linux gives as 0, so it would never block again.
NIO::Selector.prepend(Module.new do
  def select(timeout = nil, &)
    raise IOError, "selector is closed" if closed?
    ready = @lock.synchronize { ready_monitors(timeout) } or return
    block_given? ? ready.each(&).size : ready
  end

  private

  def ready_monitors(timeout)
    readers, writers = [@wakeup], []
    @selectables.each do |io, monitor|
      interests = monitor.interests
      readers << io if interests == :r || interests == :rw
      writers << io if interests == :w || interests == :rw
      monitor.readiness = nil
    end
    readable, writable = IO.select(readers, writers, nil, timeout)
    return unless readable
    @wakeup.read_nonblock(65_536, exception: false) if readable.delete(@wakeup)
    readable.each { @selectables[_1].readiness = :r }
    writable.each { |io| @selectables[io].then { _1.readiness = _1.readiness ? :rw : :w } }
    (writable.empty? ? readable : readable | writable).map { @selectables[_1] }
  end
end)
