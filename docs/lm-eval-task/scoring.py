"""The task's metrics. Name your column of references, and any preset or option, here."""

import wsmd_metric

process_results = wsmd_metric.harness_metrics("reference", "strict", question_column="question")
signature = process_results.signature
