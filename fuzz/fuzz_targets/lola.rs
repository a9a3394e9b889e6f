#![no_main]

joinwise_fuzz::target!(|bytes| joinwise_fuzz::model("model.lola", bytes));
