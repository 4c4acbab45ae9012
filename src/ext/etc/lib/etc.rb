# frozen_string_literal: true

require "etc.so"
require "etc/settings"

module Etc
  VERSION = "1.4.6"
  Passwd = Struct.new(:name, :passwd, :uid, :gid, :gecos, :dir, :shell)
  Group = Struct.new(:name, :passwd, :gid, :mem)

  class << Passwd
    include Enumerable

    def each(&block) = block ? Etc.passwd(&block) || self : enum_for(:each)
  end

  class << Group
    include Enumerable

    def each(&block) = block ? Etc.group(&block) || self : enum_for(:each)
  end

  class << self
    def getlogin = ENV["USER"]

    def sysconfdir = +"/etc"

    def systmpdir = +"/tmp"

    def getpwuid(uid = Process.uid) = find(users, :uid, number(uid), "user")

    def getpwnam(name) = find(users, :name, text(name), "user")

    def getgrgid(gid = Process.gid) = find(groups, :gid, number(gid), "group")

    def getgrnam(name) = find(groups, :name, text(name), "group")

    def getpwent = (@users ||= users).shift

    def getgrent = (@groups ||= groups).shift

    def setpwent = @users = nil
    alias endpwent setpwent

    def setgrent = @groups = nil
    alias endgrent setgrent

    def passwd(&block) = block ? iterate(:passwd, users, &block) : getpwent

    def group(&block) = block ? iterate(:group, groups, &block) : getgrent

    private :accounts

    private

    def users
      accounts(:passwd).map { |name, password, uid, gid, *rest| Passwd.new(name, password, uid.to_i, gid.to_i, *rest.first(3)) }
    end

    def groups
      accounts(:group).map { |name, password, gid, members| Group.new(name, password, gid.to_i, members.to_s.split(",")) }
    end

    def number(value) = Integer.try_convert(value) || raise(TypeError, "no implicit conversion of #{value.class} into Integer")

    def text(value) = String.try_convert(value) || raise(TypeError, "no implicit conversion of #{value.class} into String")

    def find(entries, field, key, kind)
      entries.find { |entry| entry[field] == key } or raise ArgumentError, "can't find #{kind} for #{key}"
    end

    def iterate(database, entries, &)
      raise "parallel #{database} iteration" unless (@iterating ||= Set.new).add?(database)
      begin
        entries.each(&)
      ensure
        @iterating.delete(database)
      end
      nil
    end
  end
end
