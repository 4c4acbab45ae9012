# A cache is filled on a miss and dropped on a write.
# Bug: a reader can store what it loaded before the write, after the write has dropped the entry.
class Store
  def initialize
    @row = "old"
    @cache = {}
    @version = 0
    @lock = Mutex.new
  end

  def read
    cached = @lock.synchronize { @cache[:row] }
    return cached if cached

    row, version = @lock.synchronize { [@row, @version] }
    @lock.synchronize { @cache[:row] = row }
    row
  end

  def write(row)
    @lock.synchronize { @row, @version = row, @version + 1 }
    @lock.synchronize { @cache.delete(:row) }
  end
end

store = Store.new
[Thread.new { store.read }, Thread.new { store.write("new") }, Thread.new { store.read }].each(&:join)
raise "stale row" unless store.read == "new"
