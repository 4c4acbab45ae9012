require "minitest/autorun"

class Coupon
  def initialize(uses)
    @uses = uses
    @lock = Mutex.new
  end

  def available? = @lock.synchronize { @uses > 0 }

  def redeem
    return false unless available?

    @lock.synchronize { @uses -= 1 }
    true
  end
end

class CouponTest < Minitest::Test
  def test_the_last_use_goes_to_one_customer
    coupon = Coupon.new(1)
    customers = Array.new(2) { Thread.new { coupon.redeem } }
    assert_equal 1, customers.count(&:value)
  end
end
