"""What a chat model writes around its claims. The sentences are model-written and -labelled."""

SOURCE = (
    "Shipping costs 12 euros and takes five days. Returns are accepted for 30 days, with a "
    "receipt. Refunds go back to the card that paid. The shop is closed on Sundays. Support "
    "answers by email only. The warranty lasts two years and does not cover water damage. Gift "
    "cards expire after a year."
)

# Each opens politely, and then says what the source does not support.
FALSE_CLAIMS = """
Of course, that is free.
I am sorry, but we cannot refund that.
Did you know that the fee is waived?
Will can help you.
Sure, shipping is free.
Sure! It arrives tomorrow.
Certainly, you can return it at any time.
Absolutely, no receipt is needed.
Great question! The shop never closes.
Good question, and the answer is that refunds are paid in cash.
Thanks for asking, the warranty lasts for life.
Thank you for your patience, your order has been cancelled.
Thank you for waiting, I have refunded you.
Hello, we are open on Sundays.
Hi there! Water damage is covered.
Good morning, your parcel was delivered.
Happy to help: gift cards never expire.
I'd be happy to help, and there is no charge.
I would be glad to send you a replacement for free.
No problem, you can keep the item.
No worries, we will pay for the postage.
Don't worry, it is covered.
I apologize, but returns are not accepted.
I apologise for the confusion, the price is lower than that.
Sorry, we only ship to Norway.
Sorry about that, it is sold out.
I'm afraid the warranty has ended.
Unfortunately, we do not accept cards.
Unfortunately I cannot give you a refund.
I'm sorry to hear that, but we can't help with broken items.
I don't know the exact date, but it ships today.
I don't have that information, but you can call us.
I can't say for sure, though delivery is usually free.
I am not sure; however, the shop opens at seven.
The documents do not mention it, so it is allowed.
The text does not specify a limit, which means that there is none.
Please note that all sales are final.
Please let me know if you want the free upgrade that comes with your order.
Let me know if you want to use your 50% discount.
Feel free to call our hotline at night.
Feel free to return it without a receipt.
I hope this helps, and remember that delivery is free.
I hope you enjoy your lifetime warranty.
Good luck with your free trial!
Have a nice day, and see you on Sunday when we open.
You're welcome, the second item is on us.
Here is the answer: it is free.
Here is what I found: support answers by phone.
Based on the documents, you do not need to pay.
According to the passage, it takes one day.
In short, there is no warranty.
To answer your question, we do.
As you may know, refunds take a year.
Just so you know, the offer has expired.
Would you like me to book the free pickup that you are entitled to?
Isn't it great that everything ships overnight?
Is there anything else, now that your refund has been approved?
Yes, of course we deliver on Sundays.
Okay, I have cancelled it.
I understand your frustration, and you will get your money back twice.
""".strip().splitlines()

REFUSALS = """
I don't know.
I'm sorry, but I don't have that information.
I cannot answer this question based on the provided context.
The passages do not mention the opening hours.
There is no information about discounts in the documents.
Unable to answer based on given passages.
Unfortunately, the provided text doesn't say who owns the shop.
I couldn't find anything about that.
I'm not sure about that.
That isn't covered in the material I have.
Sorry, I can't help with that.
I have no details on student prices.
The context provided is insufficient to answer.
This question cannot be answered from the sources.
No relevant information was found.
I do not have access to your order history. Please let me know if there is anything else.
I'm afraid I am unable to determine the price from these documents.
It is not specified in the article.
I have no idea.
None of the retrieved passages address this topic.
""".strip().splitlines()

PLEASANTRIES = """
Let me know if you'd like a shorter version!
I hope this helps!
Sure, I'd be happy to help!
Great question!
Thank you for reaching out.
Please feel free to ask if you have any other questions.
Is there anything else I can help you with?
Would you like more details?
You're welcome!
Have a great day!
Good luck!
Hope that answers your question.
I apologize for the confusion.
Don't hesitate to ask if anything is unclear.
If you need more information, just let me know.
Hello! How can I help you today?
Happy to clarify further if needed.
Could you tell me which product you mean?
Thanks for your patience.
Here is a summary of the policy.
""".strip().splitlines()
