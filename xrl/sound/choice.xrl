<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- Either way of paying leads on to the receipt. -->
<route name="payment">
  <sequence>
    <choice>
      <task name="pay_by_card" address="till"/>
      <task name="pay_cash" address="till"/>
    </choice>
    <task name="print_receipt" address="till"/>
  </sequence>
</route>
