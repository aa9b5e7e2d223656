"""How dates are written in Vietnamese and Chinese. dateutil knows the English words.

A date is read before its record's language is known, so every rule applies to every date.
"""

# Each regular expression for `re`, with its replacement. They apply in order, to lower-case text.
DATE_REWRITES = (
    # Weekdays, which add nothing.
    (r"thứ (?:hai|ba|tư|năm|sáu|bảy|[2-7])\b|chủ nhật|\(?(?:星期|周|週)[一二三四五六日天]\)?", " "),
    # Dates whose words tell the day from the month.
    (r"(?:ngày )?(\d\d?) (?:tháng|thg) ?(\d\d?)(?:,| năm)? (\d{4})", r" \3-\2-\1 "),
    (r"ngày (\d\d?)[/.-](\d\d?)[/.-](\d{4})", r" \3-\2-\1 "),
    (r"tháng (\d\d?)(?: năm |, |/)(\d{4})", r" \2-\1 "),
    (r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号號]?", r" \1-\2-\3 "),
    (r"(\d{4}) ?年 ?(\d\d?) ?月", r" \1-\2 "),
    # Times of day.
    (r"([ap])\.m\b\.?", r"\1m"),
    (r"(\d\d?) ?(?:giờ|h|时|時|点) ?(\d\d?)(?: phút|分(?:\d\d?秒)?)?", r"\1:\2"),
    (r"(\d\d?) ?(?:giờ|时|時|点)", r"\1:00"),
    (r"(?:上午|凌晨) ?([\d:]+)|([\d:]+) (?:sáng|sa)\b", r"\1\2 am"),
    (r"(?:下午|晚上) ?([\d:]+)|([\d:]+) (?:chiều|tối|ch)\b", r"\1\2 pm"),
    (r"\blúc\b", " "),
)
