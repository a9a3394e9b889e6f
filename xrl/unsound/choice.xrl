<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- A choice commits to a child before it knows whether that child can go on. -->
<route name="payment">
  <sequence>
    <choice>
      <task name="pay_cash" address="till"/>
      <sequence>
        <wait_all>
          <event_ref name="voucher_issued"/>
        </wait_all>
        <task name="redeem_voucher" address="till"/>
      </sequence>
    </choice>
    <task name="issue_voucher" address="till">
      <event name="voucher_issued"/>
    </task>
  </sequence>
</route>
