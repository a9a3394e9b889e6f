<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE route SYSTEM "../xrl.dtd">
<!-- When the hotel is full its branch stops, and the join waits for it for ever. -->
<route name="trip">
  <sequence>
    <parallel_sync>
      <task name="book_flight" address="airline"/>
      <condition condition="room free">
        <true>
          <task name="book_hotel" address="hotel"/>
        </true>
        <false>
          <stop/>
        </false>
      </condition>
    </parallel_sync>
    <task name="confirm" address="agent"/>
  </sequence>
</route>
