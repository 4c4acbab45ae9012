# A configuration is loaded once, behind a check that takes no lock.
class Settings
  LOCK = Mutex.new

  def self.current
    return @current if @current

    LOCK.synchronize do
      unless @current
        @current = fill({})
      end
    end
    @current
  end

  def self.fill(table) = table.merge!(host: "localhost".upcase).merge!(port: Integer("80"))
end

ports = Array.new(2) { Thread.new { Settings.current.fetch(:port) } }.map(&:value)
raise "ports: #{ports}" unless ports == [80, 80]
